"""Marks for the organiser: the overview, sheets, and filling in a gradebook."""
