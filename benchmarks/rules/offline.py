"""Mining without a database, for the cases that need hundreds of runs. The tests use it too."""

import runpy
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from benchmarks.figures import reference
from benchmarks.tables import Tables, first_days
from cairn.demo.simulation import World
from cairn.demo.simulation.cohorts import PlantedEffect
from devices.daytable import DayTable
from devices.metrics import metric
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.hypotheses import hypotheses
from insights.methods.rules import RuleVerdict, fit_prior, judge, summarise

Rules = dict[str, list[RuleVerdict]]
Claims = dict[PlantedEffect, float]  # with the stated probability

PLAIN = World()
ROUGH = World(
    days=180,
    weekends=(WEEKEND_NIGHTS, (3, 4), (5, 6), (0, 1), (2, 5)),
    tail_freedom=3,
    thresholds=0.5,
    device_changes=0.5,
    unlogged=0.15,
)
PRIVATE = World(shared_pairs=0, private_chance=0.13)
SLIGHT = World(days=365, sizes=(0.1, 0.25))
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
        rules = mine({member: first_days(table, days) for member, table in tables.items()}, rules)
        offered.append(claims(rules) | offered[-1])
    return offered[1:]


def claims(rules: Rules) -> Claims:
    pairs = ((member, rule.hypothesis, rule.probability) for member, own in rules.items() for rule in own)
    return scorable(
        {(member, pair.lever.habit, pair.outcome, pair.direction): p for member, pair, p in pairs}
    )


def scorable(found: Claims) -> Claims:
    """The simulators let a bad night raise the next day's stress, and list that among no true effects."""
    return {claim: p for claim, p in found.items() if claim[1:3] != ("sleep_minutes", "stress")}


def across_placebo(found: Claims) -> Claims:
    """Those whose two sides `placebo` pulls apart."""
    return {claim: p for claim, p in found.items() if metric(claim[1]).night != metric(claim[2]).night}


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
