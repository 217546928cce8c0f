"""Work for Celery workers, done exactly once: the database is the queue's truth."""
