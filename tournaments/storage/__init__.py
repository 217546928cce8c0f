"""Clients for Redis, and the state of the database's migrations."""
