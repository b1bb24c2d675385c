"""Members and Queue are worked out when they are read, so they are never behind."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.kinds import Kind
from accounts.models import Member
from accounts.services.members import assign_coach
from coaching.caseload.models import Case
from coaching.practice.selectors.loads import loads
from coaching.practice.services.backlogs import count_backlogs
from coaching.review.models import Usefulness
from coaching.review.services import decisions as reviews
from coaching.review.services.usefulness import refit_usefulness
from tests.coaching.lists import needs_me, unreviewed
from tests.practice import LAST_DAY, join, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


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


@pytest.mark.parametrize(
    ("search", "found"), [("zoe", "Zoë Zoe"), ("ZOË", "Zoë Zoe"), ("иван", "Иван"), ("%", "")]
)
def test_a_search_minds_neither_case_nor_accents(practice, search, found):
    for number, name in enumerate(["Zoë", "Zoe", "Иван"]):
        Member.objects.filter(pk=join(f"M{number}", practice.coach).pk).update(name=name)
    page = signed_in(practice.coach).get(reverse("members"), {"q": search}).text
    assert {name for name in ("Zoë", "Zoe", "Иван", "Mia") if f">{name}</a>" in page} == set(found.split())


@pytest.mark.parametrize("change", ["kinds", "coach"])
def test_a_list_shows_and_counts_nothing_that_consent_has_left(desk, change):
    assert unreviewed(desk.coach)
    if change == "coach":
        assign_coach(member=desk.member, coach=desk.other_coach)
    share(desk.member, kinds=Kind.BODY)
    for coach in (desk.coach, desk.other_coach):
        assert signed_in(coach).get(reverse("queue")).context["waiting"] == 0
        assert signed_in(coach).get(reverse("api_findings")).json()["count"] == 0


def test_reading_a_list_writes_nothing_but_the_access_log(desk):
    client = signed_in(desk.coach)
    with CaptureQueriesContext(connection) as made:
        for page in ("members", "queue", "api_findings"):
            assert client.get(reverse(page)).status_code == 200
    writes = [query["sql"] for query in made if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert writes and all("accounts_access" in sql or "cairn_cache" in sql for sql in writes)


def test_the_lead_is_shown_the_last_count_until_it_is_ten_minutes_old(desk, clock):
    def counted():
        return next(load.cards for load in loads() if load.coach == desk.coach)

    first, *rest = unreviewed(desk.coach)
    count_backlogs()
    reviews.reject(finding=desk.member.findings.get(pk=first), coach=desk.coach, reason="known")
    assert counted() == len(rest) + 1
    clock.shift(timedelta(minutes=11))
    assert counted() == len(rest)


def test_a_rejection_lowers_the_worth_of_its_family(desk):
    finding = desk.member.findings.get(pk=unreviewed(desk.coach)[0])
    reviews.reject(finding=finding, coach=desk.coach, reason="known")
    refit_usefulness()
    assert Usefulness.objects.get().by_family == {finding.family: pytest.approx(6 / 7)}
