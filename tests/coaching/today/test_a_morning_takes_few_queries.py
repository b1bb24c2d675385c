"""Every statement of the request counts: the session's, the form's guard, and each BEGIN and COMMIT."""

import json
from datetime import time, timedelta
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from coaching.calls.services import set_call
from coaching.diary.nights import latest_night
from coaching.goals.services import set_number
from coaching.measures.services import members
from coaching.measures.services.definitions import define
from coaching.questions.services import ask
from coaching.trials.selectors.proposals import design
from coaching.trials.services.experiments import agree, propose
from coaching.weeks.models import WeeklyReview
from devices.metrics import NIGHT_SHIFT
from devices.own_measures import OwnMeasure
from devices.services.roster import add_shifts
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_member
from tests.practice import give_days, patterned_days, signed_in

MOST = 25
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def busy(practice, time_machine):
    """With advice, an experiment, a goal, a question, a weekly review, a call and an own measure."""
    time_machine.move_to("2026-06-30 06:00 +0000")
    member, coach, now = practice.member, practice.coach, timezone.now()
    night = {"bedtime": 23 * 60, "wake_time": 7 * 60}
    give_days(member, {day: values | night for day, values in patterned_days().items()})
    accept_catalogue(lead=practice.lead)
    mine_member(member)
    practice.approve(practice.finding("insight"), action="Walk on Mondays.")
    member.recommendations.update(released_at=now)
    lever = LEVERS_BY_KEY["alcohol"]
    days = design(member, coach, lever, "resting_hr").suggested
    agree(experiment=propose(member=member, coach=coach, lever=lever, outcome="resting_hr", days=days))
    member.experiments.update(start=now.date() - timedelta(3))
    set_number(
        member=member, goal=None, text="Walk more", name="steps", target=12_000, at_least=True, due=None
    )
    define(by=coach, wanted=OwnMeasure("own:migraine", "Migraine", is_outcome=True, better=-1, yes_no=True))
    members.ask(member=member, coach=coach, name="own:migraine", every=1)
    ask(member=member, key="alcohol energy")
    set_call(member=member, coach=coach, at=now + timedelta(2), link="https://example.org/room")
    WeeklyReview.objects.create(member=member, coach=coach, ending=now.date() - timedelta(2), released_at=now)
    return member


def counted(request):
    with CaptureQueriesContext(connection) as queries:
        response = request()
    return response, [query["sql"][:60] for query in queries]


def test_today_and_the_check_in_take_at_most_25_queries_each(busy):
    client, night = signed_in(busy), latest_night(busy, timezone.now())
    page, first_visit = counted(lambda: client.get("/me/"))
    for words in ("Walk on Mondays.", "Your experiment", "Migraine", "example.org/room", "Steps"):
        assert words in page.text
    _, again = counted(lambda: client.get("/me/"))
    assert all(sql.startswith(("SELECT", "WITH")) for sql in again)

    answers = {"bedtime": "23:10", "wake_time": "06:50", "rating": 4, "energy": 3, "own:migraine": 1}
    answers |= {"shown": json.dumps(page.context["form"].initial["shown"]), "complete": "on"}
    body = urlencode(
        answers | {"as_last_night": "on", "csrfmiddlewaretoken": str(page.context["csrf_token"])}
    )
    saved, saving = counted(
        lambda: client.post(f"/me/check-in/{night}/", body, content_type="application/x-www-form-urlencoded")
    )
    assert saved.status_code == 302
    assert busy.days.get(date=night).values.items() >= {"night_rating": 4, "own:migraine": 1}.items()

    page, afterwards = counted(lambda: client.get("/me/"))
    assert "Checked in" in page.text
    for queries in (first_visit, saving, afterwards):
        assert len(queries) <= MOST, "\n".join(queries)


def test_a_shift_workers_new_day_is_tagged_and_stored_once(practice, time_machine):
    time_machine.move_to("2026-06-30 16:00 +0000")
    member, night = practice.member, timezone.now().date() - timedelta(2)
    add_shifts(member=member, dates=[night], starts=time(22), ends=time(6))
    client, answers = signed_in(member), {"bedtime": "07:00", "wake_time": "14:00", "rating": 3}

    saved, saving = counted(
        lambda: client.put(f"/api/v1/members/{member.pk}/check-ins/{night}/", answers, "application/json")
    )

    assert saved.status_code == 200 and member.days.get(date=night).values[NIGHT_SHIFT] == 1
    assert sum('UPDATE "devices_ledger" SET "events_version"' in sql for sql in saving) == 1
