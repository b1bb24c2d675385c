"""Here the pieces are a few days long, and all but a few records wait on disk."""

import random
from datetime import timedelta

import pytest

from devices.clocks import after
from devices.events import Daily, Reading, Sleep
from devices.merging import merge
from devices.records import to_record
from devices.services.imports import begin_import, store, undo
from tests.devices.merging.events import at, march


def history(seed, days):
    chance, events = random.Random(seed), []
    for day in chance.sample(days, len(days) * 3 // 4):
        bed = after(at("01 23:00") + timedelta(day), chance.choice([0, 7200]))
        events += [Sleep(bed, after(bed, 7 * 3600), {"sleep_minutes": 400})] * (chance.random() < 0.6)
        events += [Reading("caffeine_mg", after(bed, -3 * 3600), 50 + day)]
        events += [Daily(march(1) + timedelta(day), {"steps": chance.choice([500, 9000])})]
    return [to_record("zepp", event) for event in events]


@pytest.mark.parametrize("seed", range(3))
def test_the_days_are_those_of_one_merge_of_everything(practice, monkeypatch, seed):
    monkeypatch.setattr("devices.services.days.AT_ONCE", 5)
    monkeypatch.setattr("devices.reading.spool.IN_MEMORY", 3)
    member, first, second = practice.member, history(seed, range(40)), history(seed + 9, range(30, 60))

    def stored():
        return {day.date: (day.values, day.notes) for day in member.days.all()}

    def expected(records):
        return {day: (merged.values, merged.notes) for day, merged in merge(records, order={}).items()}

    batches = [begin_import(member=member, name="export") for _ in range(3)]
    for batch, records in zip(batches, (first, second, second), strict=True):
        store(batch, iter(records))
    assert stored() == expected(first + second)
    assert (batches[0].outcome["new"], batches[0].outcome["days"]) == (len(first), len(expected(first)))
    assert (batches[2].outcome["new"], batches[2].outcome["known"]) == (0, len(second))
    undo(batches[0])
    assert stored() == expected(second)
