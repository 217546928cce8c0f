"""Each job queue has one task, registered under the queue's own name."""

from django.db.models import TextChoices

# Short housekeeping tasks. They run no bots, and have no row: the next one does the same work.
CHORES = "chores"
SCHEDULE = "schedule"  # the chore that releases matches to free workers


class Queue(TextChoices):
    CHECKS = "checks"
    ROUNDS = "rounds"
    TOURNAMENTS = "tournaments"
    CHALLENGES = "challenges"
    LADDERS = "ladders"
    TABLES = "tables"
    SIMILARITY = "similarity"
    REVIEWS = "reviews"


# In order of priority. Checks also have workers of their own, so these only help in a rush.
# The worker that ends a round also pairs the next, or it would take a ladder match in between.
# A similarity report's step and a review are sent only once their turn has come.
MATCH_QUEUES = [
    Queue.ROUNDS,
    Queue.SIMILARITY,
    Queue.REVIEWS,
    Queue.TOURNAMENTS,
    Queue.CHECKS,
    Queue.CHALLENGES,
    Queue.LADDERS,
]
