import os

import pytest
from hypothesis import settings

from tests.support.services import PostgreSQL, missing_services

pytest_plugins = ["tests.support.browser", "tests.support.cast"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "django_db_setup"}


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "database: uses Django's test database, so CI repeats it on PostgreSQL"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames):
            item.add_marker("database")


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"CI allows no skipped test: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture(scope="session")
def postgresql():
    """For tests of the server set-up, whose processes make databases of their own in it."""
    if missing := missing_services():
        pytest.skip(f"Not installed: {', '.join(missing)}")
    server = PostgreSQL()
    yield server
    server.close()
