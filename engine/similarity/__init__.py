"""Finds bots that are alike, by their source and by their play. docs/copies.md gives the method."""
