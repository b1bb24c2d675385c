from datetime import datetime, timedelta

from django.urls import reverse

from accounts.kinds import EVERYTHING
from coaching.caseload.selectors.trends import trends
from coaching.caseload.services.summaries import refresh_summaries
from devices.services.days import finish_days
from insights.services.study import study_member
from tests.practice import LAST_DAY, give_days, patterned_days, signed_in

TODAY = LAST_DAY + timedelta(1)


def what_is_told(practice):
    member = practice.member
    study_member(member.pk, None)
    refresh_summaries()
    member.refresh_from_db()
    return (
        list(member.findings.order_by("key").values()),
        trends(member, EVERYTHING, 60),
        member.summary.data["trends"],
    )


def test_todays_steps_change_no_finding_or_average_until_midnight(practice, time_machine):
    member = practice.member
    time_machine.move_to(datetime(TODAY.year, TODAY.month, TODAY.day, 23, 50, tzinfo=member.zone), tick=False)
    give_days(member, patterned_days())
    before = what_is_told(practice)
    give_days(member, {TODAY: {"steps": 300}})
    finish_days()
    assert before[0] and what_is_told(practice) == before
    assert "300" in signed_in(member).get(reverse("day", args=[member.pk, TODAY])).text

    revision = member.revision
    time_machine.shift(timedelta(minutes=20))
    finish_days()
    finish_days()
    assert what_is_told(practice)[2]["steps"][-1] == 300
    assert member.revision == revision + 1  # owed mining once, though nothing more arrived
