"""Each job queue has one task, registered under the queue's own name."""

from django.db.models import TextChoices

# Short housekeeping tasks. They run no bots, and have no row: the next one does the same work.
CHORES = "chores"


class Queue(TextChoices):
    CHECKS = "checks"
    LADDERS = "ladders"


# In order of priority. Checks have workers of their own, so they never wait behind a match.
MATCH_QUEUES = [Queue.LADDERS]
