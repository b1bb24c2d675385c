import csv
import io
from datetime import date, timedelta

import pytest
from django.core.management import call_command

from accounts.models import Member
from coaching.weeks.services import draft_due_weeks
from tests.coaching.diary.conftest import DAY, at
from tests.coaching.weeks.reviews import week_of
from tests.practice import give_days

pytestmark = pytest.mark.usefixtures("clock")


def test_the_first_comes_after_seven_days_and_then_one_a_week(practice, clock):
    mia = practice.member
    give_days(mia, {DAY + timedelta(n): {"mood": 3} for n in (0, 1, 3, 4, 12)})
    first_seen = {}
    for n in range(1, 24):
        clock.move_to(at("00:10", n).timestamp())
        draft_due_weeks()
        for review in mia.weekly_reviews.all():
            first_seen.setdefault(review.ending, n)
    assert first_seen == {date(2026, 6, 15): 7, date(2026, 6, 22): 14}  # the third week has no data
    assert mia.weekly_reviews.count() == 1


def test_mine_drafts_one_with_no_coach_goal_or_login(db):
    ann = Member.objects.create(handle="ann", name="Ann")
    give_days(ann, week_of(date(2020, 3, 8), sleep_minutes=[420, 480, None, 450, 330, None, 420]))
    printed = io.StringIO()
    for _ in range(2):
        call_command("mine", member="ann", stdout=io.StringIO())
    call_command("export_data", "weeks", stdout=printed)
    header, (member, ending, text, action) = csv.reader(printed.getvalue().splitlines())
    assert (header, member, ending) == (["member", "week_ending", "text", "action"], "ann", "2020-03-08")
    assert "slept 7 h on average over 5 nights" in text and "7 hours or more on 4 of 5 nights" in text
    assert "Friday night" in action and "5 h 30 min" in action
