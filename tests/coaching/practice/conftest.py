from tests.coaching.caseload.conftest import clock, desk  # noqa: F401
