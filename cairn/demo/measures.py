"""A member who came with migraines, and the measures that her coach defined for her."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from cairn.demo.diary import join
from cairn.demo.people import DAYS, People, import_days
from cairn.demo.simulation.migraines import with_migraines
from coaching.measures.services.definitions import define
from coaching.measures.services.members import ask, enter
from devices.models.measures import Asking
from devices.own_measures import OwnMeasure

MIGRAINE = OwnMeasure("own:migraine", "Migraine", is_outcome=True, better=-1, yes_no=True)
WATER = OwnMeasure("own:water", "Water", is_outcome=False, better=1, high=15, unit="glasses")
IMPACT = OwnMeasure("own:headache_impact", "Headache impact", is_outcome=True, better=-1, high=40)


def add_measures(people: People) -> None:
    """Water is left for the lead to accept."""
    member, coach = join("Iris Navarro", people), people.coaches[0]
    for wanted in (MIGRAINE, WATER, IMPACT):
        define(by=coach, wanted=wanted)
    random, today = np.random.default_rng(9), timezone.localdate()
    columns = with_migraines(random, DAYS, raised=0.5, goes_on=0.3)
    columns["wake_time"] = (columns["bedtime"] + columns["sleep_minutes"] + 35) % 1440
    columns[WATER.name] = random.integers(3, 9, DAYS).astype(float)
    days = {
        today - timedelta(DAYS + 1 - row): {name: float(column[row]) for name, column in columns.items()}
        for row in range(DAYS)  # yesterday is left for the visitor to check in
    }
    import_days(member, days)
    for asked in (MIGRAINE, WATER):
        ask(member=member, coach=coach, name=asked.name, every=Asking.Every.DAY)
    for days_ago, score in (88, 27), (60, 24), (32, 25), (4, 19):
        enter(member=member, coach=coach, name=IMPACT.name, day=today - timedelta(days_ago), value=score)
