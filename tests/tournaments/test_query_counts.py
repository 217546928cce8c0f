from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.busy_site import busy_site


def query_counts(**sizes):
    counts = {}
    with transaction.atomic():
        for name, get in busy_site(**sizes).items():
            with CaptureQueriesContext(connection) as queries:
                get()
            counts[name] = len(queries)
        transaction.set_rollback(True)
    return counts


def test_pages_make_as_many_queries_with_a_few_rows_as_with_many(db):
    few = query_counts(bots=6, matches=10, entrants=3)
    assert query_counts(bots=20, matches=400, entrants=5) == few
    assert max(few.values()) < 30
