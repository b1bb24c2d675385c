from datetime import timedelta

import pytest

from accounts.services.members import assign_coach
from coaching.advice.gate import released_to
from coaching.advice.models import Recommendation, SavedAdvice
from coaching.advice.services.restrictions import rule_out
from coaching.caseload.models import Case
from coaching.groups.models import Copy, GroupPost
from coaching.groups.services import deliver_copies
from coaching.messages.models import Message
from coaching.messages.selectors.conversations import Side, unanswered
from coaching.messages.services import send_message
from tests.coaching.diary.conftest import DAY, at, clock  # noqa: F401
from tests.practice import join, signed_in

pytestmark = pytest.mark.usefixtures("clock")

WORDS = {"title": "Out at noon", "text": "", "action": "Get outdoors at noon."}
ENTRY = WORDS | {"habit": "steps", "target": "6000", "weekdays": ["0", "4"]}


@pytest.fixture
def course(practice):
    members = [join(name, practice.coach) for name in ("Ada", "Ben", "Cy")]
    Case.objects.bulk_create(Case(member=each, coach=practice.coach, group="Course") for each in members)
    return members


def saved(coach):
    assert signed_in(coach).post("/library/", ENTRY).status_code == 302
    return SavedAdvice.objects.get()


def post(coach, members, what="", **fields):
    ticked = {"member": [each.pk for each in members]}
    return signed_in(coach).post(f"/groups/write/?group=Course&what={what}", ticked | fields)


def test_saved_advice_keeps_its_target_and_days_there_and_back(practice):
    coach, entry = signed_in(practice.coach), saved(practice.coach)
    path = f"/members/{practice.member.pk}/advise/?saved={entry.pk}"
    page = coach.get(path)
    assert not Recommendation.objects.exists() and 'value="6000"' in page.text
    assert "Out at noon" not in signed_in(practice.other_coach).get(f"/library/{entry.pk}/").text
    coach.post(path, dict(page.context["row"]["typed"], weekdays=ENTRY["weekdays"]))
    entry.delete()
    sent = Recommendation.objects.get()
    assert (sent.habit, sent.target, sent.weekdays) == ("steps", 6000, [0, 4])
    again = coach.get(f"/recommendations/{sent.pk}/save/").context["form"].initial
    assert (again["habit"], again["target"], again["weekdays"]) == ("steps", 6000, [0, 4])


@pytest.mark.parametrize(
    "wrong",
    [{"target": ""}, {"target": "900000"}, {"habit": ""}, {"habit": "tick", "target": ""}, {"weekdays": []}],
)
def test_the_library_takes_nothing_that_could_not_be_sent(practice, wrong):
    page = signed_in(practice.coach).post("/library/", ENTRY | wrong)
    assert "errorlist" in page.text and "Get outdoors at noon." in page.text
    assert not SavedAdvice.objects.exists()


def test_advice_reaches_those_ticked_but_for_their_restrictions(practice, course):
    ada, ben, _ = course
    rule_out(member=ben, coach=practice.coach, topic="steps")
    post(
        practice.coach, [ada, ben, practice.member, practice.other_member], saved(practice.coach).pk, **WORDS
    )
    sent = Recommendation.objects.get()
    assert (sent.member, sent.target, sent.weekdays) == (ada, 6000, [0, 4])
    assert "Held back from" in signed_in(practice.coach).get("/groups/").text
    page = signed_in(ada).get(f"/me/recommendations/{sent.pk}/").text
    assert "Out at noon" in page and "Ben" not in page and "Course" not in page


def test_a_dated_post_goes_once_and_is_judged_on_its_day(practice, course, clock):  # noqa: F811
    ada, ben, cy = course
    post(practice.coach, course, "daily_steps", **WORDS, send_on=DAY + timedelta(3))
    rule_out(member=ben, coach=practice.coach, topic="steps")
    assign_coach(member=cy, coach=practice.other_coach)
    for moment, sent in ((at("08:55", 3), 0), (at("09:00", 3), 1), (at("09:01", 3), 1)):
        clock.move_to(moment.timestamp())
        deliver_copies()
        assert Recommendation.objects.count() == sent
    assert released_to(ada).get().target == 7000


def test_a_cancelled_post_never_goes(practice, course, clock):  # noqa: F811
    post(practice.coach, course, text="No class today.", send_on=DAY + timedelta(3))
    signed_in(practice.coach).post(f"/groups/{GroupPost.objects.get().pk}/cancel/")
    clock.shift(timedelta(5))
    deliver_copies()
    assert Copy.objects.count() == 3 and not Message.objects.exists()


def test_a_message_to_all_answers_nobodys_question(practice, course):
    ada, ben, cy = course
    send_message(side=Side(ada), text="Is this normal?")
    rule_out(member=cy, coach=practice.coach, topic="exercise")
    assert "Choose a date" in post(practice.coach, course, text="Hello", send_on=DAY).text
    post(practice.coach, course, text="Who is in for a run?")
    assert {each.member for each in Message.objects.filter(from_member=False)} == {ada, ben}
    assert [member for member, _ in unanswered(practice.coach)] == [ada.pk]


def test_words_that_give_another_amount_than_the_target_are_not_sent(practice, course):
    page = post(practice.coach, course, "daily_steps", **WORDS | {"action": "Take 12,000 steps a day."})
    assert "not the target" in page.text and not GroupPost.objects.exists()
