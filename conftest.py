import pytest

pytest_plugins = ["tests.support.games", "tests.support.seeding"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark tests by what they use, so that no author has to remember to."""
    for item in items:
        uses_database = {"django_db_setup", "database_url"}.intersection(item.fixturenames)
        if uses_database and not item.get_closest_marker("sqlite_only"):
            item.add_marker(pytest.mark.database)
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report
