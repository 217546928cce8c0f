"""A space's people: their roles, class lists and invitations, and the log of changes."""
