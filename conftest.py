import gc
import uuid

import pytest

pytest_plugins = ["tests.support.games", "tests.support.seeding"]

# Files that take long: those that use one of these fixtures, and those with these names or folders.
SLOW_FIXTURES = {"arena", "browser", "postgresql", "database_url"}
SLOW_NAMES = {
    *("backup", "drills", "serving"),
    *("test_access.py", "test_pgbouncer.py", "test_privacy.py", "test_properties.py"),
}


def pytest_collection_finish():
    """Collect garbage less often, which otherwise takes a fifth of a migration's time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark tests by what they use, so that no author has to remember to."""
    first_cases = {}
    for item in items:
        is_first = first_cases.setdefault(item.nodeid.partition("[")[0], item) is item
        uses_database = {"django_db_setup", "database_url"}.intersection(item.fixturenames)
        runs_once = item.get_closest_marker("sqlite_only") or (
            item.get_closest_marker("one_case_on_postgresql") and not is_first
        )
        if uses_database and not runs_once:
            item.add_marker(pytest.mark.database)
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
    yield
    _put_long_files_first(items)


def _put_long_files_first(items):
    """A long file that began last would leave the other processes with nothing to do."""
    long_files = {
        item.path
        for item in items
        if SLOW_FIXTURES.intersection(item.fixturenames) or SLOW_NAMES.intersection(item.path.parts)
    }
    items.sort(key=lambda item: item.path not in long_files)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def own_kept_results(monkeypatch, tmp_path_factory):
    """Keep each test's leagues and comparisons apart from other tests', and from the user's."""
    monkeypatch.setenv("ARENA_RESULTS", str(tmp_path_factory.getbasetemp() / uuid.uuid4().hex))
