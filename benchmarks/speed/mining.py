"""The nightly job through its command, beside what an analyst would run, and as members and days grow."""

import time
import timeit
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.practice import empty_practice
from benchmarks.rules.offline import PLAIN, peers
from benchmarks.tables import Tables, as_frame
from cairn.demo.simulation import simulate
from insights.catalogue.hypotheses import hypotheses
from insights.methods.rules import summarise
from insights.services.routines import TURN

MEMBERS, DAYS, SEED = 60, 365, 2027
PEERS_MEMBERS = 3  # they are slow, and treat each member alone
WEARERS, INSIDE = 30, "benchmarks.speed.wearers:"
FEELINGS = ("energy", "readiness", "soreness", "mood")
# What the peers then test as well, with its healthy direction. They cannot read a bedtime or a cycle.
MORE_HABITS, MORE_OUTCOMES = {"training_load": -1}, dict.fromkeys(FEELINGS, 1) | {"migraine": -1}
POPULATE = "benchmarks.population:populate"


def run() -> Iterator[Figure]:
    tables = simulate(replace(PLAIN, members=MEMBERS, days=DAYS), SEED).tables
    yield _whole_job(tables)
    yield _whole_job(tables, everything=True)
    yield _statistics(tables)
    yield from wearers()
    usual, more_members = _mined(MEMBERS, DAYS), _mined(10 * MEMBERS, DAYS)
    for case, cost in usual.items():
        yield growth(f"{case}, {MEMBERS} members with 31 metrics", cost, more_members[case])
    for days, short, long in (
        (DAYS // 10, _mined(MEMBERS, DAYS // 10), usual),
        (DAYS, usual, _mined(MEMBERS, 10 * DAYS)),
    ):
        yield growth(f"mine, {days} days", short["mine"], long["mine"])
    yield growth("mine, 6 members with a year of minute steps", _with_minutes(6), _with_minutes(60))


def _whole_job(tables: Tables, *, everything: bool = False) -> Figure:
    """Ours is one process from its start, with insights, rules and their evidence stored. CPU time."""
    frame, theirs_by_name = as_frame(tables), peers.__wrapped__()
    if everything:
        frame = _with_everything(frame)
        for listed, signs, more in (
            ("HABITS", "HEALTHY", MORE_HABITS),
            ("OUTCOMES", "BETTER", MORE_OUTCOMES),
        ):
            theirs_by_name[listed] += more
            theirs_by_name[signs] |= more
    with empty_practice() as practice:
        frame.to_csv(practice.folder / "days.csv", index=False)
        practice.run("measure", "migraine", "--role", "outcome", "--better", "less", "--yes-no")
        practice.run("import_data", "--create", practice.folder / "days.csv")
        ours = practice.cost("mine", "--processes=1").cpu_seconds / len(tables)
        rules = len(practice.export("rules"))
    sample = frame[frame.member.isin(list(tables)[:PEERS_MEMBERS])]
    theirs_by_name["apriori"](sample[:DAYS])  # so that its imports are not timed
    jobs = [theirs_by_name[name] for name in ("stratified_welch", "apriori")]
    spent = timeit.timeit(lambda: [job(sample) for job in jobs], timer=time.process_time, number=1)
    theirs = spent / PEERS_MEMBERS
    measured = (
        f"{1000 * ours:.0f} ms against {1000 * theirs:.0f} ms for stratified Welch and Apriori, "
        f"{theirs / ours:.1f}× as fast, with {rules} rules stored"
    )
    case = (
        "the same with feelings, load, a cycle and a measure"
        if everything
        else "the whole job, for a member-year"
    )
    return Figure(case, measured, "10×", theirs >= 10 * ours and rules > 0)


def _with_everything(frame: pd.DataFrame) -> pd.DataFrame:
    """Feelings follow the night before, so that they have rules to draft."""
    random, count = np.random.default_rng(SEED), len(frame)
    slept = frame.sleep_minutes.shift().fillna(frame.sleep_minutes.mean())
    rested = (slept - slept.mean()) / slept.std()
    felt = {name: (3 + 0.3 * rested + random.normal(0, 1, count)).round().clip(1, 5) for name in FEELINGS}
    return frame.assign(
        **felt,
        bedtime=[f"{22 + late // 60}:{late % 60:02}" for late in random.integers(120, size=count)],
        training_load=(5 * frame.exercise_minutes).round(),
        period=(np.arange(count) % DAYS % 29 < 5).astype(int),
        migraine=(random.random(count) < 0.1).astype(int),
    )


def _statistics(tables: Tables) -> Figure:
    tested, frame = hypotheses({}), as_frame(tables)
    jobs = (
        lambda: [summarise(table, tested) for table in tables.values()],
        lambda: peers()["regression"](frame),
    )
    rounds = [[timeit.timeit(job, timer=time.process_time, number=1) for job in jobs] for _ in range(7)]
    ours, theirs = 1000 * np.min(rounds, axis=0) / len(tables)
    measured = f"{ours:.1f} ms against {theirs:.1f} ms for regression, {theirs / ours:.1f}× as fast"
    return Figure("the statistics of 54 pairs, for a member-year", measured, "2×", bool(theirs >= 2 * ours))


def wearers() -> Iterator[Figure]:
    """In CPU time, with all that a worker does. One night in four weeks has a new model."""
    first, later = {}, {}
    for with_minutes in (False, True):
        with empty_practice() as practice:
            practice.call(POPULATE, WEARERS, DAYS)
            practice.call("benchmarks.population:import_days", DAYS, with_minutes)
            first[with_minutes] = practice.call(INSIDE + "first_night")
            *usual, turning = practice.call(INSIDE + "later_nights", [1, 2, 3, 3 + TURN], with_minutes)
            later[with_minutes] = (np.median(usual) * (TURN - 1) + turning) / TURN
            if with_minutes:
                pushes, minings, seconds = practice.call(INSIDE + "day_of_pushes", 4 + TURN)
    for case, spent, most in (("the first time", first, 5), ("for a new day", later, 1.5)):
        times = spent[True] / spent[False]
        measured = f"{1000 * spent[True]:.0f} ms against {1000 * spent[False]:.0f} ms without, {times:.1f}×"
        yield Figure(f"a member with a year of minute steps, {case}", measured, f"{most}×", times <= most)
    measured = f"mined {minings} times for {pushes} pushes, with {seconds:.1f} s of a worker"
    yield Figure("a day of a phone that pushes every 5 minutes", measured, "2 times", minings <= 2)


def _mined(members: int, days: int) -> dict[str, Cost]:
    with empty_practice() as practice:
        practice.call(POPULATE, members, days)
        return {
            "mine": practice.cost("mine", "--processes=1"),
            "mine with nothing new": practice.cost("mine"),
            "mine --member": practice.cost("mine", "--member=m0"),
        }


def _with_minutes(members: int) -> Cost:
    with empty_practice() as practice:
        practice.call(POPULATE, members, DAYS)
        practice.call("benchmarks.population:import_days", DAYS, True)
        return practice.cost("mine", "--processes=1")
