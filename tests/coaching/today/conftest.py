from tests.coaching.diary.conftest import clock, mia  # noqa: F401
