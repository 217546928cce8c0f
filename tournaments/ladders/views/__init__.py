"""Leaderboards, the bot page, and what staff do to ladders."""
