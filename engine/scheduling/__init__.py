"""Deciding what the workers play next, and how long things will take. No storage and no I/O.

    costs.py      what a match costs, and so how many deals it gets
    shares.py     the one rule by which spaces, and the players of a space, take turns
    planner.py    the next matches of one space, from its ladders and challenges
    needs.py      how many more games a version will probably need
    forecast.py   those rules run forward: when each waiting version will have its rank
    estimates.py  how long a challenge, a tournament or a final will take

docs/scheduling.md explains the rules. Only `planner` loads numpy.
"""
