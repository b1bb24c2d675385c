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
    # pytest-django puts last the tests that run Cairn in processes. They are long, so a core would idle.
    items.sort(key=lambda item: "installation" not in item.fixturenames or "database" in item.keywords)
    gc.freeze()  # or each full collection would walk every module and test
