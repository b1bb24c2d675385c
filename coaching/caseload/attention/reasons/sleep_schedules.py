"""A sleep schedule that drowsy driving has paused, or that the member has stopped."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.kinds import Kind
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from devices.models.sleep_schedules import SleepSchedule

NEWS = timedelta(days=14)


def reasons(caseload: Caseload) -> Iterator[Reason]:
    latest = {each.member_id: each for each in _schedules(list(caseload.members))}
    for pk, each in latest.items():
        if Kind.SLEEP not in Kind(caseload.members[pk].consent.kinds):
            continue
        path = reverse("sleep_schedule", args=[pk])
        if each.drowsy_at and (each.is_paused or caseload.now - each.drowsy_at < NEWS):
            paused = ", so their sleep schedule is paused" if each.is_paused else ""
            text = f"Reports drowsy driving{paused}. Speak to them today, and suggest that they see a doctor."
            yield Reason(pk, Weight.WARNING_SIGN, text, (f"drowsy:{each.drowsy_at.timestamp()}",), path)
        elif each.state == each.State.STOPPED and each.last and caseload.today(pk) - each.last < NEWS:
            yield Reason(pk, Weight.UNUSUAL, "Has stopped their sleep schedule.", (f"stop:{each.pk}",), path)


@read
def _schedules(members: list[int]) -> QuerySet[Any, Any]:
    return SleepSchedule.objects.filter(member__in=members)
