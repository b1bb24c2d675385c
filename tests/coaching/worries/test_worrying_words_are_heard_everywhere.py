from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from accounts.kinds import Kind
from accounts.services.members import assign_coach
from coaching.caseload.attention import standings
from coaching.notices.models import Notice
from coaching.worries.words import DROWSY, SELF_HARM, worry_in
from tests.practice import share, signed_in

WORDS = {
    "thoughts of self-harm": ("I wish I was dead", "emergency number"),
    "drowsy driving": ("Nodded off at the wheel", "Do not drive while you are sleepy"),
}
NUMBER = {"at_least": "True", "target": "8000"}
PLACES = {
    "intake goal": ("/me/about/", "goals", {}),
    "medicines": ("/me/about/", "medication", {}),
    "goal": ("/members/{}/goals/", "text", {}),
    "goal with a number": ("/members/{}/goals/number/?measure=steps", "text", NUMBER),
    "tag": ("/me/log/", "what", {"uid": uuid4()}),
    "message": ("/me/messages/", "text", {}),
}


def write(member, place, words, by=None, **options):
    path, field, more = PLACES[place]
    client = signed_in(by or member)
    return client.post(path.format(member.pk), {field: words, **more}, follow=True, **options).text


def alerts(coach):
    return Notice.objects.filter(user=coach, purpose="warning")


@pytest.mark.parametrize("worry", WORDS)
@pytest.mark.parametrize("place", PLACES)
def test_the_member_is_told_where_to_turn_and_the_coach_is_led_to_the_words(practice, place, worry):
    (words, told), coach = WORDS[worry], signed_in(practice.coach)
    assert told in write(practice.member, place, words).split("Messages are not for urgent help")[0]
    write(practice.member, place, words)
    assert f"may speak of {worry}" in coach.get("/members/").text
    assert words in coach.get(alerts(practice.coach).get().path).text


@pytest.mark.parametrize("place", PLACES)
def test_ordinary_words_alarm_nobody(practice, place):
    assert "Do not drive" not in write(practice.member, place, "Fall asleep sooner")
    assert not alerts(practice.coach) and "may speak" not in signed_in(practice.coach).get("/members/").text


@pytest.mark.parametrize("place", ["goal with a number", "tag"])
def test_a_coach_hears_nothing_of_what_is_not_shared(practice, place):
    share(practice.member, kinds=Kind.SLEEP)
    assert "emergency number" in write(practice.member, place, "I wish I was dead")
    assert not alerts(practice.coach) and "may speak" not in signed_in(practice.coach).get("/members/").text


@pytest.mark.parametrize("place", ["intake goal", "medicines"])
def test_a_coach_is_alerted_once_the_member_shares_with_them(practice, place):
    assign_coach(member=practice.member, coach=practice.other_coach)
    write(practice.member, place, "I wish I was dead")
    assert not Notice.objects.filter(purpose="warning")
    share(practice.member)
    assert alerts(practice.other_coach).count() == 1


def test_help_is_offered_when_the_form_is_refused_or_answered_in_place(practice):
    too_long = "I wish I was dead. " * 20
    assert "emergency number" in write(practice.member, "intake goal", too_long)
    assert "emergency number" in write(practice.member, "goal", too_long, headers={"HX-Request": "true"})
    assert not practice.member.goals.exists()


def test_a_goal_that_the_coach_writes_rings_nothing(practice):
    assert "Do not drive" not in write(practice.member, "goal", "Never drive drowsy", by=practice.coach)
    assert not alerts(practice.coach)


def test_a_worrying_message_rings_again_once_the_last_was_answered(practice):
    write(practice.member, "message", "I wish I was dead")
    write(practice.member, "message", "I mean it: no reason to live")
    assert alerts(practice.coach).count() == 1
    reply = {"text": "I will call you.", "seen": practice.member.messages.last().pk}
    signed_in(practice.coach).post(f"/members/{practice.member.pk}/messages/", reply)
    write(practice.member, "message", "I have taken an overdose")
    assert alerts(practice.coach).count() == 2


def note(member, day, words, **more):
    answers = {"shown": '{"measured": {}, "habits": []}', "note": words, **more}
    return signed_in(member).post(f"/me/check-in/{day}/", answers, follow=True).text


def test_a_note_is_heard_though_a_tag_of_that_day_was(practice):
    mia, day = practice.member, timezone.localdate() - timedelta(3)
    signed_in(mia).post("/me/log/", {"uid": uuid4(), "what": "suicidal", "day": day, "time": "15:00"})
    note(mia, day, "I have a plan to end my life")
    assert alerts(practice.coach).count() == 2
    reasons = standings(practice.coach, [mia])[0].reasons
    assert len({each.marks for each in reasons if "self-harm" in each.text}) == 2


def test_help_is_offered_when_a_check_in_is_refused(practice):
    page = note(practice.member, timezone.localdate() - timedelta(3), "I wish I was dead", bedtime="23:00")
    assert "emergency number" in page and not practice.member.check_ins.exists()


@pytest.mark.parametrize(
    ("words", "worry"),
    [
        ("It drives me mad that I cannot fall asleep", ""),
        ("Traffic noise kept me awake", ""),
        ("Sleepy by nine, so my sleep drive is back", ""),
        ("It drives me mad that I get sleepy in the car", DROWSY),
        ("I don’t want to be alive", SELF_HARM),
    ],
)
def test_everyday_talk_of_poor_sleep_is_no_worry(words, worry):
    assert worry_in(words) == worry
