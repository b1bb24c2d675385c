from tests.coaching.notices.conftest import clock, push_service  # noqa: F401
