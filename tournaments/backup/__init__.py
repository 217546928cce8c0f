"""An arena's database as one file, which restores into SQLite or PostgreSQL alike."""

from tournaments.backup.archive import BackupError, Manifest
from tournaments.backup.restoring import Restored, restore
from tournaments.backup.saving import save

__all__ = ["BackupError", "Manifest", "Restored", "restore", "save"]
