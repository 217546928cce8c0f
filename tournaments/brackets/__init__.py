"""Tournaments: from set-up and entry, through their rounds, to a champion."""
