import gc
import os

import pytest
from hypothesis import settings

from devices.own_measures import forget_measures

pytest_plugins = ["tests.practice", "tests.real_parts"]

settings.register_profile("cairn", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("cairn")


@pytest.fixture(autouse=True)
def _no_measures_of_another_test():
    forget_measures()


def pytest_sessionfinish(session):
    """CI has everything that a test can need, so there a skip is a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CAIRN_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)
        if "new_page" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
    yield
    items.sort(key=turn)
    gc.freeze()  # or each full collection would walk every module and test


def turn(item):
    """Tests that run Cairn in processes are long, so they go early, or a core would idle at the end.

    The browser's go last, since Playwright keeps an event loop in this thread from then on.
    """
    short = "installation" not in item.fixturenames or "database" in item.keywords
    return "browser" in item.keywords, short
