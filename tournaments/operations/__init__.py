"""Keeping an arena well: its status, metrics and use of disk."""
