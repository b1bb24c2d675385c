from tests.coaching.review.desk import desk  # noqa: F401
