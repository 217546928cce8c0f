"""Ladders: standing competitions that keep an Elo for every version of a game."""
