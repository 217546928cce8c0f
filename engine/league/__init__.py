"""A league on an author's machine, with a ladder's fit and matchmaking. See docs/leagues.md.

Bots are numbered from 0. `Standings` adds up matches and rates the bots, `Planner` chooses the
next table, and `League` plays those tables and keeps their results. Only `League` does any I/O.
"""
