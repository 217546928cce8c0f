"""People: accounts and API tokens."""
