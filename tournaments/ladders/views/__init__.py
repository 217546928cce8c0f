"""Leaderboards, the bot page, and what organisers do to ladders."""
