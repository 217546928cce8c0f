"""Deleting an account, and its traces in every app above `players`."""
