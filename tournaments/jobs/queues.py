"""Each job queue has one task, registered under the queue's own name."""

from django.db.models import TextChoices

# Short housekeeping tasks. They run no bots, and have no row: the next one does the same work.
CHORES = "chores"


class Queue(TextChoices):
    CHECKS = "checks"
    ROUNDS = "rounds"
    TOURNAMENTS = "tournaments"
    CHALLENGES = "challenges"
    LADDERS = "ladders"
    TABLES = "tables"


# In order of priority. Checks and people's tables have their own workers, and wait for no match.
# The worker that ends a round also pairs the next, or it would take a ladder match in between.
MATCH_QUEUES = [Queue.ROUNDS, Queue.TOURNAMENTS, Queue.CHALLENGES, Queue.LADDERS]
