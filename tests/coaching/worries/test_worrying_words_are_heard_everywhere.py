from uuid import uuid4

import pytest

from accounts.kinds import Kind
from accounts.services.members import assign_coach
from coaching.notices.models import Notice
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
