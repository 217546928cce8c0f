from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from django.db import connection


def all_at_once(work, items, threads=8):
    """`work(item)` for each item, from several threads with a database connection each."""

    context = copy_context()  # which has the current space

    def work_and_disconnect(item):
        try:
            return context.copy().run(work, item)
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work_and_disconnect, items))
