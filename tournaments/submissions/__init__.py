"""Bots, their immutable versions, and the check that a version passes before it plays."""
