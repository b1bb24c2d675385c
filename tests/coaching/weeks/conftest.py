import pytest

from coaching.weeks.services import draft_due_weeks
from insights.services.catalogue import accept_catalogue
from tests.coaching.diary.conftest import clock  # noqa: F401
from tests.coaching.weeks.reviews import week_of
from tests.practice import give_days


@pytest.fixture
def waiting(practice):
    accept_catalogue(lead=practice.lead)
    give_days(practice.member, week_of(steps=[3000, 4000, 5000, 4000, 1000, 4000, 7000], stress=[2] * 7))
    draft_due_weeks()
    return practice.member.weekly_reviews.get()
