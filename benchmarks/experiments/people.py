"""Follow-ups and experiments on the nights of people who were given no advice by Cairn.

A person's spans overlap, so a share rests on fewer cases than it counts: the number of people says more.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.experiments.worlds import DAYS_AFTER, drift_figure
from benchmarks.figures import Figure, reference
from benchmarks.tables import as_tables
from devices.daytable import DayTable, Flags, Floats
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.outcomes import BETTER, OUTCOMES
from insights.methods.trials.effect import Verdict, count, verdict_of, without_wild
from insights.methods.trials.experiment import ADHERENCE, Layout, analyse, randomise
from insights.methods.trials.follow_up import FORTNIGHT, HISTORY, compare
from insights.methods.trials.shared_days import date_effects

# By name: the file, and the days from one pretended start to the next. Cairn did not make the simulated one.
COHORTS = {"pmdata": ("days.csv", 2), "lifesnaps": ("days.csv", 2), "nethealth": ("days.csv.gz", 45)}
COHORTS["simulated"] = ("180-days.csv.gz", 14)


class PersonNights(NamedTuple):
    nights: Floats
    weekend: Flags
    dates: Floats  # what each date did to the rest of the cohort


def cohort(name: str) -> dict[str, list[PersonNights]]:
    """By outcome, those who have four weeks' worth of nights."""
    tables = as_tables(pd.read_csv(reference("cohorts", name, COHORTS[name][0]))).values()
    people = {}
    for outcome in (name for name in BETTER if not OUTCOMES[name].felt):
        if some := [t for t in tables if outcome in t.columns and count(t.columns[outcome]) >= DAYS_AFTER]:
            people[outcome] = list(_people(some, outcome))
    return people


def _people(tables: list[DayTable], outcome: str) -> Iterator[PersonNights]:
    nights = [pd.Series(BETTER[outcome] * table.columns[outcome], table.dates) for table in tables]
    everyone = pd.concat(nights, axis=1, sort=True)
    for number, (table, own) in enumerate(zip(tables, nights, strict=True)):
        others = everyone.drop(columns=number).reindex(own.index).to_numpy().T
        weekend = np.isin(table.weekdays, WEEKEND_NIGHTS)
        yield PersonNights(np.asarray(own, np.float64), weekend, date_effects(others))


def pretended_advice(people: list[PersonNights], effect: float, every: int) -> tuple[Flags, Flags]:
    """For each start that can be judged: was it called helpful, and did it follow a bad fortnight.

    `effect` SDs are added to the nights of adherence. The bad fortnights are the worst fifth.
    """
    random, helped, dips = np.random.default_rng(0), [], []
    for nights, weekend, dates in people:
        deviation = np.nanstd(without_wild(nights))
        for start in range(2 * FORTNIGHT, len(nights) - FORTNIGHT, every):
            first, end = max(0, start - HISTORY), start + DAYS_AFTER
            before, after = nights[first:start], nights[start:end]
            gain = effect * deviation * (random.random(len(after)) < ADHERENCE)
            found = compare(before, after + gain, weekend[first:end], dates=dates[first:end])
            if found and count(before[-FORTNIGHT:]):
                helped.append(verdict_of([found]) is Verdict.HELPED)
                dips.append((np.nanmean(before[-FORTNIGHT:]) - np.nanmean(before)) / deviation)
    return np.array(helped), np.array(dips) <= np.quantile(dips, 0.2)


def pretended_experiments(people: list[PersonNights]) -> list[bool]:
    """Whether each got a verdict: every layout and length that fits, in several random orders."""
    random = np.random.default_rng(0)
    found = (
        analyse(nights[-days:], randomise(layout, days, random), layout)
        for nights, *_ in people
        for layout in map(Layout.with_washout, range(3))
        for days in layout.lengths() * 10
        if days <= len(nights)
    )
    return [verdict_of([effect]) is not Verdict.NO_SIGN for effect in found if effect]


def cohort_figures() -> Iterator[Figure]:
    for name, (_, every) in COHORTS.items():
        for outcome, people in cohort(name).items():
            yield from _figures(f"{name}, {outcome}, {len(people)} people", people, every)


def _figures(case: str, people: list[PersonNights], every: int) -> Iterator[Figure]:
    yield drift_figure(case, (person.nights for person in people))
    kinds = ((0, "useless advice", "at most 5%"), (1, "advice worth one SD", "at least 70% at any time"))
    for effect, advice, target in kinds:
        helped, after_bad = pretended_advice(people, effect, every)
        shares = helped.mean(), helped[after_bad].mean()
        measured = f"{shares[0]:.1%} of {len(helped)} called helpful, {shares[1]:.1%} after a bad fortnight"
        met = shares[0] >= 0.7 if effect else max(shares) <= 0.05
        yield Figure(f"{advice}, {case}", measured, target, bool(met))
    false = float(np.mean(pretended_experiments(people)))
    yield Figure(f"experiment with no effect, {case}", f"{false:.1%} false", "at most 5%", false <= 0.05)
