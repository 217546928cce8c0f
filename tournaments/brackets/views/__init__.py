"""A tournament's pages and buttons."""
