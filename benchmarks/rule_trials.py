"""Mining without a database, for the trials that need hundreds of runs. The tests use it too."""

import runpy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.figures import reference
from cairn.simulation import World
from cairn.simulation.cohorts import Effect
from devices.daytable import DayTable, day_table
from devices.metrics import Unit, metric
from insights.catalogue.hypotheses import hypotheses
from insights.methods.rules import Verdict, fit_prior, judge, summarise

Tables = Mapping[str, DayTable]
Rules = dict[str, list[Verdict]]
Claims = dict[Effect, float]  # with the stated probability

PLAIN = World()
ROUGH = World(
    days=180,
    weekends=((4, 5), (3, 4), (5, 6), (0, 1), (2, 5)),
    tail_freedom=3,
    thresholds=0.5,
    device_changes=0.5,
    unlogged=0.15,
)
PRIVATE = World(shared_pairs=0, private_chance=0.13)
NOTHING = World(days=120, shared_pairs=0, private_chance=0)
ECHOES = replace(NOTHING, echo=0.7, weekend_pull=0, company=0, drift=0, reverse=0)
PATCHY = World(members=40, days=60, unlogged=0.4, unworn=0.15)


@cache
def peers() -> dict[str, Any]:
    """What an analyst would run instead, and the function that scores claims."""
    return runpy.run_path(str(reference("tools", "rule_peers.py")))


def mine(tables: Tables, before: Rules | None = None) -> Rules:
    tested = hypotheses({})
    summaries = {member: summarise(table, tested) for member, table in tables.items()}
    prior = fit_prior(summaries.values())
    standing = {member: {rule.key for rule in rules} for member, rules in (before or {}).items()}
    return {member: judge(own, prior, standing.get(member, set())) for member, own in summaries.items()}


def mine_alone(tables: Tables) -> Rules:
    return {member: mine({member: table})[member] for member, table in tables.items()}


def ever_offered(tables: Tables, looks: Iterable[int]) -> list[Claims]:
    """After each look, every rule so far."""
    rules: Rules = {}
    offered: list[Claims] = [{}]
    for days in looks:
        rules = mine(first_days(tables, days), rules)
        offered.append(claims(rules) | offered[-1])
    return offered[1:]


def claims(rules: Rules) -> Claims:
    return {
        (
            member,
            rule.hypothesis.lever.habit,
            rule.hypothesis.outcome,
            rule.hypothesis.direction,
        ): rule.probability
        for member, own in rules.items()
        for rule in own
    }


def first_days(tables: Tables, days: int) -> Tables:
    return {
        member: DayTable(table.dates[:days], {name: column[:days] for name, column in table.columns.items()})
        for member, table in tables.items()
    }


def placebo(tables: Tables, seed: int) -> Tables:
    """Each member's days, turned against their nights by four or more whole weeks either way."""
    random = np.random.default_rng(seed)
    turned = {}
    for member, table in tables.items():
        if (weeks := len(table) // 7) >= 8:
            by, days = 7 * random.integers(4, weeks - 3), 7 * weeks
            columns = {
                name: np.roll(column[:days], 0 if metric(name).night else by)
                for name, column in table.columns.items()
            }
            turned[member] = DayTable(table.dates[:days], columns)
    return turned


def as_frame(tables: Tables) -> pd.DataFrame:
    frames = [
        pd.DataFrame({"member": member, "date": pd.to_datetime(table.dates), **table.columns})
        for member, table in tables.items()
    ]
    return pd.concat(frames, ignore_index=True)


def as_tables(frame: pd.DataFrame) -> Tables:
    """From a daily spreadsheet with a `member` column."""
    values = frame.drop(columns=["member", "date"])
    for name in values.columns:
        if metric(name).unit is Unit.CLOCK:
            values[name] = pd.to_timedelta(values[name] + ":00").dt.total_seconds() / 60
    return {
        str(member): day_table(
            list(pd.to_datetime(rows["date"]).dt.date),
            [
                {str(k): v for k, v in day.items() if pd.notna(v)}
                for day in values.loc[rows.index].to_dict("records")
            ],
        )
        for member, rows in frame.groupby("member")
    }
