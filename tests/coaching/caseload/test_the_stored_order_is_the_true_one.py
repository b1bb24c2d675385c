"""Lists read a stored order. Whatever has happened, it is the one that working it all out would give."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import coached_by
from accounts.services.members import assign_coach, mark_changed
from coaching.attention import standings
from coaching.models import Recommendation
from coaching.models.caseload import Case
from coaching.models.rankings import Ranking, Usefulness
from coaching.selectors.caseload import headcount, most_pressing_first
from coaching.selectors.messages import Side
from coaching.selectors.queue import backlog, in_review_order, triaged
from coaching.selectors.sent import faded, latest_faded
from coaching.selectors.triage import State
from coaching.services import rankings, reviews, usefulness
from coaching.services.advice import keep, withdraw
from coaching.services.answers import respond
from coaching.services.intake import save_intake
from coaching.services.messages import send_message, settle
from coaching.services.restrictions import allow_again, rule_out
from coaching.services.summaries import refresh_summaries
from insights.services.mining import mine_member
from tests.coaching.lists import needs_me, unreviewed
from tests.coaching.review.desk import add_twins
from tests.practice import LAST_DAY, give_days, join, patterned_days, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


def happenings(practice, member, clock):
    """In an order in which each changes something."""
    coach = practice.coach

    def card():
        return member.findings.filter(pk__in=unreviewed(coach)).first() or member.findings.first()

    def advice(act):
        return lambda: [act(sent) for sent in member.recommendations.all()[:1]]

    def note(**fields):
        Case.objects.update_or_create(member=member, coach=coach, defaults=fields)

    return [
        lambda: rule_out(member=member, coach=coach, topic="alcohol"),
        lambda: allow_again(member=member, coach=coach, topic="alcohol"),
        lambda: reviews.reject(finding=card(), coach=coach, reason="known"),
        lambda: [reviews.undo(finding=review.finding, coach=coach) for review in member.reviews.all()],
        lambda: practice.approve(card()),
        lambda: practice.approve(card()),
        lambda: reviews.snooze(finding=card(), coach=coach),
        advice(lambda sent: respond(sent, Recommendation.Response.HELPED)),
        lambda: send_message(side=Side(member), text="Hello"),
        lambda: settle(side=Side(member, coach)),
        lambda: save_intake(member=member, answers={"snores": True}),
        lambda: note(seen=standings(coach, [member])[0].marks.split()),
        lambda: note(next_check_in=LAST_DAY + timedelta(5)),
        lambda: clock.shift(timedelta(days=7, hours=1)),
        lambda: share(member, kinds=Kind.ACTIVITY),
        lambda: mine_member(member),  # the advice fades
        lambda: share(member),
        advice(lambda sent: keep(recommendation=sent, coach=coach)),
        lambda: give_days(member, patterned_days(60)),
        lambda: mine_member(member),
        refresh_summaries,
        advice(lambda sent: withdraw(recommendation=sent, coach=coach)),
        lambda: clock.shift(timedelta(weeks=12)),
    ]


def test_whatever_happens_the_lists_are_as_if_worked_out_afresh(desk, clock):
    add_twins(desk, 3)
    coach = desk.coach
    anyones = [step for member in coached_by(coach) for step in happenings(desk, member, clock)]
    for happen in happenings(desk, desk.member, clock) + random.Random(1).sample(anyones, 40):
        with suppress(Refused):
            happen()
        rankings.catch_up(coached_by(coach))
        true = standings(coach, coached_by(coach))
        true.sort(key=lambda one: (one.member.name, one.member.pk))
        true.sort(key=lambda one: [reason.weight for reason in one.news], reverse=True)
        assert list(most_pressing_first(coach)) == [one.member for one in true]
        assert dict(Ranking.objects.values_list("pk", "urgency")) == {o.member.pk: o.urgency for o in true}
        assert headcount(coach) == (4, sum(one.pressing for one in true))
        entries = [entry for one in true for entry in one.findings]
        assert dict(triaged(coach).values_list("pk", "state")) == {e.pk: e.state for e in entries}
        cards = sorted((e.place, -e.worth, e.pk) for e in entries if e.state == State.QUEUED)
        assert [row.pk for row in in_review_order(coach)] == [pk for *_, pk in cards]
        assert list(latest_faded(coach, 2)) == list(faded(coach)[:2])
        assert backlog(coach) == (len(cards), sum(entry.state == State.LATER for entry in entries))


def test_a_check_in_falls_due_at_the_members_own_midnight(practice, clock):
    clock.move_to("2026-06-28T21:59:00+00:00")  # a minute to midnight in Berlin
    Case.objects.create(member=practice.member, coach=practice.coach, next_check_in=LAST_DAY + timedelta(1))
    assert not needs_me(practice.coach)
    clock.shift(timedelta(minutes=2))
    assert needs_me(practice.coach)


def test_the_weekly_cap_opens_at_its_minute(desk, clock):
    for finding in desk.member.findings.filter(pk__in=unreviewed(desk.coach)):
        reviews.reject(finding=finding, coach=desk.coach, reason="known")
    clock.shift(timedelta(days=7, minutes=-1))
    assert not unreviewed(desk.coach)
    clock.shift(timedelta(minutes=2))
    assert unreviewed(desk.coach)


@pytest.mark.parametrize("change", ["kinds", "coach"])
def test_an_order_that_is_late_shows_and_counts_nothing_that_consent_has_left(desk, monkeypatch, change):
    Case.objects.create(member=desk.member, coach=desk.coach, next_check_in=LAST_DAY)
    assert unreviewed(desk.coach) and needs_me(desk.coach)
    monkeypatch.setattr(rankings, "_store", lambda *_: None)
    if change == "coach":
        assign_coach(member=desk.member, coach=desk.other_coach)
    share(desk.member, kinds=Kind.BODY if change == "kinds" else EVERYTHING)
    for coach in (desk.coach, desk.other_coach):
        assert backlog(coach) == (0, 0) and not headcount(coach).pressing
        assert signed_in(coach).get(reverse("api_findings")).json()["count"] == 0


def test_a_card_that_was_dealt_with_is_not_shown_from_a_late_order(desk, monkeypatch):
    first, *rest = unreviewed(desk.coach)
    monkeypatch.setattr(rankings, "_store", lambda *_: None)
    reviews.reject(finding=desk.member.findings.get(pk=first), coach=desk.coach, reason="known")
    listed = signed_in(desk.coach).get(reverse("api_findings")).json()["results"]
    assert {row["id"] for row in listed} == set(rest)


def test_with_too_many_owed_a_list_takes_news_first_and_the_sweep_the_rest(practice, clock, monkeypatch):
    members = [join(name, practice.coach) for name in "ABCD"]
    Case.objects.create(member=members[2], coach=practice.coach, next_check_in=LAST_DAY + timedelta(3))
    rankings.rank_everyone()
    monkeypatch.setattr(rankings, "BATCH", 2)
    monkeypatch.setattr(rankings, "FEW", 1)
    clock.shift(timedelta(3))
    save_intake(member=members[3], answers={"dozes_driving": True})
    assert [one.member.name for one in needs_me(practice.coach)] == ["D"]
    assert "may be behind" in signed_in(practice.coach).get(reverse("members")).text
    rankings.rank_everyone()
    assert "may be behind" not in signed_in(practice.coach).get(reverse("members")).text
    assert [one.member.name for one in needs_me(practice.coach)] == ["D", "C"]


def test_a_list_that_could_not_place_a_member_says_that_it_is_behind(practice, monkeypatch):
    save_intake(member=practice.member, answers={"dozes_driving": True})
    coach = signed_in(practice.coach)
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(rankings, "queued_at", lambda _: mark_changed(Member.objects.all()) or {})
        assert "may be behind" in coach.get(reverse("members")).text
    page = coach.get(reverse("members")).text
    assert "may be behind" not in page and "1 of your 1 member needs a look" in page


def test_with_nothing_new_neither_a_list_nor_the_sweep_writes(desk):
    rankings.rank_everyone()
    with CaptureQueriesContext(connection) as made:
        rankings.rank_everyone()
        rankings.catch_up(coached_by(desk.coach))
    assert {query["sql"].split()[0] for query in made} == {"SELECT"}


def test_among_many_opinions_one_more_does_not_reorder_the_practice(desk, monkeypatch):
    monkeypatch.setattr(usefulness, "MANY", 2)
    fitted = []
    for finding in desk.member.findings.all()[:6]:
        reviews.reject(finding=finding, coach=desk.coach, reason="known")
        rankings.rank_everyone()
        fitted.append(Usefulness.objects.get().opinions)
    assert fitted == [1, 2, 3, 4, 4, 6]


@pytest.mark.parametrize(
    ("search", "found"), [("zoe", "Zoë Zoe"), ("ZOË", "Zoë Zoe"), ("иван", "Иван"), ("%", "")]
)
def test_a_search_minds_neither_case_nor_accents(practice, search, found):
    for number, name in enumerate(["Zoë", "Zoe", "Иван"]):
        Member.objects.filter(pk=join(f"M{number}", practice.coach).pk).update(name=name)
    page = signed_in(practice.coach).get(reverse("members"), {"q": search}).text
    assert {name for name in ("Zoë", "Zoe", "Иван", "Mia") if f">{name}</a>" in page} == set(found.split())
