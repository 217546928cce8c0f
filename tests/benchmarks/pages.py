"""Pages with 5,000 bots and a million matches, against the same pages at a hundredth of that.

There is a throwaway database of each size, and requests go to them in turn. A time is the median
by the clock, from Django's first middleware to its last, so it includes the database server's.
"""

import os
import sys
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.db import connection, connections  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from tests.benchmarks.targets import at_most  # noqa: E402
from tests.support.busy_site import busy_site  # noqa: E402
from tests.support.postgresql import ROLE, PostgreSQL  # noqa: E402
from tests.support.redis_server import running_redis  # noqa: E402
from tournaments.spaces.current import within  # noqa: E402
from tournaments.spaces.models.space import FIRST_SPACE_ID  # noqa: E402

BOTS = 5000
MATCHES = 1_000_000
ENTRANTS = 32  # at both sizes, as a larger bracket is another page
REQUESTS = 25
TARGET = 1.5
QUICK_FILLING = {  # checks no foreign key
    "sqlite": ["PRAGMA foreign_keys = OFF", "PRAGMA cache_size = -500000"],
    "postgresql": ["SET session_replication_role = replica"],
}


class Site:
    def __init__(self, name, fill, cleanup):
        """`fill` makes its rows, and gives a function for each page, by name."""
        address = settings.DATABASES["default"]  # which a job's threads also read
        if settings.ON_POSTGRESQL:
            server = cleanup.enter_context(PostgreSQL())
            address.update(HOST=str(server.folder), USER=ROLE, NAME="postgres")
        else:
            address["NAME"] = settings.DATA_FOLDER.path / f"{name}.sqlite3"
        self._database = connections["default"] = connections.create_connection("default").copy()
        call_command("migrate", verbosity=0)
        for statement in QUICK_FILLING[connection.vendor]:
            connection.cursor().execute(statement)
        with within(FIRST_SPACE_ID):
            self.pages = fill()
        if settings.ON_POSTGRESQL:  # as it would have done by itself while the arena grew
            connection.cursor().execute("VACUUM ANALYZE")
        connection.close()  # the next one has the usual settings

    def seconds(self, page):
        connections["default"] = self._database
        began = time.perf_counter()
        self.pages[page]()
        return time.perf_counter() - began

    def queries(self, page):
        with CaptureQueriesContext(self._database) as queries:
            self.seconds(page)
        return len(queries)


def compare(page, sites):
    for site in sites:
        site.seconds(page)  # connects, and loads the templates
    few, many = (site.queries(page) for site in sites)
    turns = [[site.seconds(page) for site in sites] for _ in range(REQUESTS)]
    small, large = map(median, zip(*turns, strict=True))
    label = f"{page:30}{small * 1000:8.1f}{large * 1000:8.1f}{f'{few}, {many}':>12}"
    return at_most(label, large / small, TARGET) and few == many


def main():
    with ExitStack() as cleanup:
        cleanup.enter_context(running_redis())
        sites = [
            Site(part, partial(busy_site, BOTS // part, MATCHES // part, ENTRANTS), cleanup)
            for part in (100, 1)
        ]
        print(f"{'Milliseconds':30}{'small':>8}{'large':>8}{'queries':>12}{'ratio':>11}")
        met = [compare(page, sites) for page in sites[0].pages]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
