"""Matches: who plays on what terms, and all that came of it."""
