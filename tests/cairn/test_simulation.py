from datetime import date

import numpy as np
import pytest

from cairn.demo.simulation import World, made_up_days, simulate
from devices.metrics import metric

END = date(2026, 3, 1)


def test_a_made_up_night_adds_up_and_every_value_is_possible():
    members = made_up_days(16, 120, END, seed=1)
    assert members == made_up_days(16, 120, END, seed=1)
    assert {max(days) for days in members} == {END}
    assert min(map(len, members)) < 14
    nights = [day for days in members for day in days.values()]
    assert all(metric(name).allows(value) for day in nights for name, value in day.items())
    whole = [day for day in nights if "awake_minutes" in day]
    assert len(whole) > 1000
    for day in whole:
        in_bed = (day["wake_time"] - day["bedtime"]) % 1440
        assert day["in_bed_minutes"] == in_bed
        assert day["sleep_minutes"] + day["awake_minutes"] + day["sleep_latency_minutes"] == in_bed
        assert day["sleep_efficiency_pct"] == pytest.approx(100 * day["sleep_minutes"] / in_bed, abs=0.51)


def test_the_truth_lists_exactly_the_effects_that_are_in_the_days():
    quiet = {"weekend_pull": 0, "company": 0, "drift": 0, "reverse": 0, "unlogged": 0, "unworn": 0}
    cohort = simulate(World(members=3, days=3000, sizes=(0.3, 0.4), **quiet), seed=1)
    seen = set()
    for member, table in cohort.tables.items():
        names = list(table.columns)
        links = np.corrcoef(list(table.columns.values()))[:9, 9:]
        seen |= {
            (member, names[h], names[9 + o], np.sign(links[h, o])) for h, o in np.argwhere(abs(links) > 0.12)
        }
    assert seen == cohort.truth
    assert len(seen) > 10
