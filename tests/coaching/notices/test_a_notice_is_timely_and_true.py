from datetime import date, time

import pytest
from django.utils import timezone

from coaching.caseload.services.lost_connections import tell_of_lost_connections
from coaching.diary.models import CheckIn
from coaching.notices.models import NoticeChoices
from coaching.notices.services.deliveries import send_deliveries
from coaching.notices.services.notify import notify
from coaching.practice.services.assignments import assign
from devices.connections.feed import connection_to
from tests.practice import share, signed_in


@pytest.fixture
def sleeper(practice, push_service, clock):
    """It is 08:00, and the member has asked for quiet until 10:00."""
    push_service.subscribe(practice.member.user)
    NoticeChoices.objects.create(user=practice.member.user, quiet_from=time(22), quiet_until=time(10))
    clock("2026-07-02 08:00")
    return practice.member


def remind(member):
    notify(user=member.user, purpose="check_in", path="/me/", key="2026-07-01")


def check_in(practice):
    CheckIn.objects.create(
        member=practice.member, date=date(2026, 7, 1), bedtime=time(23), wake_time=time(7), recalled=True
    )


def lose_oura(member):
    connection_to(member, "oura")
    member.connections.update(state="lost", error_at=timezone.now())
    tell_of_lost_connections()


@pytest.mark.parametrize("dealt_with", [False, True])
@pytest.mark.parametrize(
    ("happen", "deal_with"),
    [
        (lambda practice: remind(practice.member), check_in),
        (lambda practice: lose_oura(practice.member), lambda p: p.member.connections.update(state="on")),
        (lambda p: assign(member=p.member, coach=p.other_coach), lambda practice: share(practice.member)),
    ],
    ids=["check-in", "lost grant", "new coach"],
)
def test_what_was_dealt_with_while_it_waited_is_not_sent(
    practice, sleeper, push_service, clock, happen, deal_with, dealt_with
):
    happen(practice)
    send_deliveries()
    if dealt_with:
        deal_with(practice)
    clock("2026-07-02 10:00")
    send_deliveries()
    assert len(push_service.shown) == (0 if dealt_with else 1)


def test_shortening_quiet_hours_releases_what_they_held(sleeper, push_service):
    NoticeChoices.objects.update(quiet_until=time(12))  # by when the reminder would be stale
    remind(sleeper)
    send_deliveries()
    assert not push_service.shown
    shorter = {"quiet_from": "22:00", "quiet_until": "07:00", "push": ["check_in"]}
    signed_in(sleeper).post("/settings/notifications/", shorter)
    send_deliveries()
    assert [shown["title"] for shown in push_service.shown] == ["Time to check in"]


def test_quiet_that_ends_early_for_any_other_reason_holds_nothing_for_long(sleeper, push_service, clock):
    remind(sleeper)
    send_deliveries()
    NoticeChoices.objects.all().delete()
    clock("2026-07-02 08:10")
    send_deliveries()
    assert len(push_service.shown) == 1


def test_only_an_urgent_push_wakes_a_dozing_phone(practice, push_service, clock):
    push_service.subscribe(practice.coach)
    for purpose in ("warning", "trial"):
        notify(user=practice.coach, purpose=purpose, path="/", key="a")
        send_deliveries()
    assert [headers["Urgency"] for _, headers, _ in push_service.requests] == ["high", "normal"]
