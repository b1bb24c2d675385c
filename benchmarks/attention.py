"""How often the signals on a coach's list fire where nothing has changed, and where something has."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, reference
from cairn.demo.simulation import World, simulate
from cairn.demo.simulation.noise import echoing
from devices.daytable import DayTable
from insights.catalogue.hypotheses import hypotheses
from insights.catalogue.levers import HabitReading
from insights.methods.no_effect import shows_no_effect
from insights.methods.normal_range import BASELINE_DAYS, WATCHED, departures
from insights.methods.poor_sleep import LIMITS, lasting_poor_sleep
from insights.methods.rules import summarise

QUIET = World(members=30, days=240, shared_pairs=0, private_chance=0)
WORLDS = {
    "weekends, seasons and echoes": QUIET,
    "heavy tails and a strong echo": replace(QUIET, tail_freedom=3, echo=0.5),
    "a roster of night shifts": replace(QUIET, roster="untagged"),
}


def run() -> Iterator[Figure]:
    for name, world in WORLDS.items():
        share = _flagged(simulate(world, seed=7).tables.values())
        yield Figure(f"days outside the range, {name}", f"{share:.2%}", "under 2%", share < 0.02)
    for size in (2, 3):
        yield Figure(f"five nights {size} deviations off, found by the fifth", f"{_found(size):.0%}")
    for rate in (0.1, 0.2, 0.3):
        share = _patterned(rate)
        yield Figure(f"doctor suggested at {rate:.0%} poor nights", f"{share:.1%}", "under 2%", share < 0.02)
    for rate in (0.5, 0.6, 0.7):
        yield Figure(f"doctor suggested at {rate:.0%} poor nights", f"{_patterned(rate):.0%}")
    yield from _no_effects()
    for cohort in ("pmdata", "lifesnaps"):
        tables = _real(cohort)
        yield Figure(f"days outside the range, {cohort}", f"{_flagged(tables):.2%}")
        yield Figure(
            f"doctor suggested, {cohort}",
            f"{sum(map(bool, map(lasting_poor_sleep, tables)))} of {len(tables)}",
        )


def _until(table: DayTable, end: int) -> DayTable:
    return DayTable(table.dates[:end], {name: values[:end] for name, values in table.columns.items()})


def _flagged(tables: Iterable[DayTable]) -> float:
    """The share of members' days on which any watched metric is a reason, looking every day."""
    looks = (_until(table, end) for table in tables for end in range(BASELINE_DAYS, len(table) + 1))
    return float(np.mean([any(run.last >= len(look) - 7 for run in departures(look)) for look in looks]))


def _found(size: float) -> float:
    found = []
    for table in simulate(replace(QUIET, members=200, days=90), seed=8).tables.values():
        hrv = table.columns["hrv_ms"]
        hrv[-5:] -= size * np.nanstd(hrv[-BASELINE_DAYS:])
        runs = (run for end in (88, 89, 90) for run in departures(_until(table, end)))
        found.append(any(run.metric == "hrv_ms" for run in runs))
    return float(np.mean(found))


def _patterned(rate: float) -> float:
    """Poor nights come at this rate, somewhat in spells, and one night in ten is unrecorded."""
    random, dates = np.random.default_rng(9), np.datetime64("2025-01-01") + np.arange(100)
    noise = echoing(random.normal(size=(len(dates), 2000)), 0.3).T
    nights = np.where(noise < np.quantile(noise, rate), 300.0, 450.0)
    nights[random.random(nights.shape) < 0.1] = np.nan
    return float(np.mean([bool(lasting_poor_sleep(DayTable(dates, {"sleep_minutes": n}))) for n in nights]))


def _no_effects() -> Iterator[Figure]:
    for days in (90, 365):
        cohort, pairs = simulate(World(days=days), seed=10), {pair.key: pair for pair in hypotheses({})}
        real = {effect[:3] for effect in cohort.truth}
        calls: dict[bool, list[bool]] = {True: [], False: []}
        for member, table in cohort.tables.items():
            for key, evidence in summarise(table, list(pairs.values())).items():
                if pairs[key].lever.reading is HabitReading.THAT_DAY:
                    calls[(member, pairs[key].lever.habit, pairs[key].outcome) in real].append(
                        shows_no_effect(evidence)
                    )
        wrong = float(np.mean(calls[True]))
        yield Figure(f"real effects mapped as none, {days} days", f"{wrong:.1%}", "under 10%", wrong < 0.1)
        yield Figure(f"absent effects mapped as none, {days} days", f"{np.mean(calls[False]):.0%}")


def _real(cohort: str) -> list[DayTable]:
    days = pd.read_csv(reference("cohorts", cohort, "days.csv"), parse_dates=["date"], index_col="date")
    names = [name for name in days.columns if name in WATCHED or name in LIMITS]
    daily = (rows[names].asfreq("D") for _, rows in days.groupby("member"))
    return [
        DayTable(rows.index.to_numpy("datetime64[D]"), {name: rows[name].to_numpy(float) for name in names})
        for rows in daily
    ]
