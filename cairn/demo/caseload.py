"""Intakes, goals and notes, and a few members who need their coach."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Member
from cairn.demo.people import People
from coaching.caseload.models import Case
from coaching.caseload.services.summaries import refresh_summaries
from coaching.intake.models import Intake
from coaching.intake.services import save_intake
from devices.events import Daily
from devices.models import Day
from devices.records import to_record
from devices.services.imports import begin_import, store

GOALS = (
    "Wake up rested on workdays",
    "Fall asleep within half an hour",
    "Drink on two evenings a week at most",
)
GROUPS = ("Autumn course", "One to one", "")
SNORER, UNWELL = 6, 2  # places in the list of members


def add_caseload(people: People) -> None:
    for number, member in enumerate(people.members):
        assert member.coach
        due = timezone.localdate() + timedelta(number) if number % 5 == 0 else None
        Case.objects.create(member=member, coach=member.coach, group=GROUPS[number % 3], next_check_in=due)
        if number % 8 == 7:  # the newcomers have not got round to their intake
            continue
        answers = {
            "birth_year": 1960 + 7 * number % 38,
            "height_cm": 160 + 5 * number % 28,
            "work": Intake.Work.DAYS if number % 6 else Intake.Work.IRREGULAR,
            "snores": number == SNORER,
            "dozes_driving": False,
        }
        save_intake(member=member, answers=answers, goals=GOALS[number % 3 :][:2])
    first = people.members[0]
    first.notes.create(
        coach=people.coaches[0], text="Prefers calls after six. Busy at work until the spring."
    )
    _fall_ill(people.members[UNWELL])
    refresh_summaries()


def _fall_ill(member: Member) -> None:
    """Four nights with a fast heart, as a cold would bring."""
    nights = member.days.filter(values__has_key="resting_hr").order_by("-date")[:4]
    records = [
        to_record(
            "oura", Daily(night.date, _from_ring(night) | {"resting_hr": night.values["resting_hr"] + 14})
        )
        for night in nights
    ]
    store(begin_import(member=member, name="Made-up ring export", by=member.user), records)


def _from_ring(night: Day) -> dict[str, float]:
    return {name: value for name, value in night.values.items() if night.sources[name] == "oura"}
