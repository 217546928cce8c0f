"""People: accounts, API tokens and class lists."""
