"""An arena's status page, its metrics, and limits on its use of disk."""
