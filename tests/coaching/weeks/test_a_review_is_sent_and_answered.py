import re

import pytest

from accounts.kinds import EVERYTHING, Kind
from coaching.messages.selectors.conversations import unanswered
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES
from coaching.weeks.drafting import draft_of
from tests.coaching.diary.conftest import DAY
from tests.coaching.schedules.test_a_sleep_schedule_is_obeyed import schedule
from tests.coaching.weeks.reviews import decide
from tests.practice import give_days, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


def test_a_step_that_was_sent_before_a_sleep_schedule_gives_way_to_it(practice, waiting, clock):
    decide(practice, "approve", action="Go to bed 20 minutes earlier.")
    clock.shift(11)
    mia = signed_in(practice.member)
    assert "sleep schedule" not in mia.get("/me/weeks/").text
    schedule(practice.member)
    assert "leave it out" in mia.get("/me/weeks/").text


def test_a_member_sees_only_what_was_sent_and_answers_in_a_tap_or_a_line(practice, waiting, clock):
    mia, page = signed_in(practice.member), f"/me/weeks/{waiting.pk}/"
    assert mia.get(page).status_code == 404 and "4,000" not in mia.get("/me/weeks/").text
    decide(practice, "approve", action="Walk to <b>work</b>.")
    assert mia.get(page).status_code == 404
    clock.shift(11)
    notice = Notice.objects.get(purpose="weekly", path=page)
    assert PURPOSES["weekly"].still_holds(notice)
    assert all(words in mia.get(page).text for words in ("4,000", "Walk to &lt;b&gt;work"))
    mia.post(page, {"answer": "right"})
    assert not unanswered(practice.coach)
    mia.post(page, {"line": "I had a cold."})
    assert "emergency number" in mia.post(page, {"line": "I want to die"}, follow=True).text
    assert Notice.objects.filter(user=practice.coach, purpose="warning").count() == 1
    coach = signed_in(practice.coach)
    assert "I had a cold." in coach.get(f"/members/{practice.member.pk}/messages/").text
    assert "I want to die" in coach.get("/inbox/").text
    assert "Sounds right" in coach.get(f"/members/{practice.member.pk}/weeks/").text
    assert "too late" in decide(practice, "undo").text
    share(practice.member, kinds=EVERYTHING & ~Kind.ACTIVITY)
    assert "4,000" not in coach.get(f"/members/{practice.member.pk}/weeks/").text


@pytest.mark.parametrize(("wait", "decision"), [(0, "undo"), (11, "withdraw")])
def test_what_is_taken_back_is_neither_shown_nor_announced(practice, waiting, clock, wait, decision):
    decide(practice, "approve")
    clock.shift(wait)
    decide(practice, decision)
    clock.shift(60)
    assert signed_in(practice.member).get(f"/me/weeks/{waiting.pk}/").status_code == 404
    assert not any(map(PURPOSES["weekly"].still_holds, Notice.objects.filter(purpose="weekly")))


def test_a_week_that_changed_since_it_was_read_is_not_sent(practice, waiting):
    read = draft_of(waiting)
    give_days(practice.member, {DAY: {"steps": 14_000}})
    page = decide(practice, "approve", version=read.version, text=read.text, action="My own step.").text
    assert "has changed" in page and "My own step." in page
    assert re.search(r"<textarea[^>]*>[^<]*averaged 5,000", page)
    assert practice.member.weekly_reviews.get().is_draft
