from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def all_at_once(work, items, threads=8):
    """`work(item)` for each item, from several threads with a database connection each."""

    def work_and_disconnect(item):
        try:
            return work(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work_and_disconnect, items))
