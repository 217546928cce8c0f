"""Marking by a gauntlet with bands. docs/marking.md gives the rules."""
