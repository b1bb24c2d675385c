"""Rules on real people, who come with no answer key: do they hold later, and do placebos give none."""

import runpy
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from insights.catalogue.outcomes import OUTCOMES

COHORTS = {
    "SoccerMon": ("soccermon/days.csv.gz",),
    "PMData": ("pmdata/days.csv", "pmdata/feelings.csv"),
}
# By days of history: the share of members with a rule, the rules each, and the share that hold.
TARGETS = {60: (0.85, 2, 0.95), 42: (0.7, 0, 0.92)}


@cache
def scorer() -> dict[str, Any]:
    return runpy.run_path(str(reference("tools", "real_people.py")))


def cohort(*files: str) -> pd.DataFrame:
    days: pd.DataFrame = scorer()["read"](*(str(reference("cohorts", file)) for file in files))
    return days


def run() -> Iterator[Figure]:
    for name, files in COHORTS.items():
        days = cohort(*files)
        for first in TARGETS:
            yield from _held_later(f"{name}, {first} days", days, first)
        turned = scorer()["rotated"](days)
        rate = len(scorer()["crossing"](_rules(turned))) / turned["member"].nunique()
        yield Figure(f"{name}, rotated", f"{rate:.2f} rules per member", "at most 0.1", rate <= 0.1)
        odd = scorer()["crossing"](_rules(scorer()["some_rotated"](days)))["member"].str.endswith("-rotated")
        measured = f"{odd.sum()} of {len(odd)} rules go to them ({odd.mean():.0%})"
        yield Figure(f"{name}, a third rotated", measured, "at most 10%", bool(odd.mean() <= 0.1))
    students = scorer()["borrowed"](cohort("nethealth/days.csv.gz"))
    rate = (_rules(students)["habit"] == "caffeine_mg").sum() / students["member"].nunique()
    yield Figure(
        "NetHealth, borrowed coffee", f"{rate:.3f} rules per student", "at most 0.05", bool(rate <= 0.05)
    )


def _rules(days: pd.DataFrame) -> pd.DataFrame:
    with empty_practice() as practice:
        days.to_csv(practice.folder / "days.csv", index=False)
        practice.run("import_data", "--create", practice.folder / "days.csv")
        practice.run("mine")
        rules = practice.export("rules")
        steps = practice.call("benchmarks.real_people:contrasts")
        return rules.assign(step=[steps[member][key] for member, key in rules[["member", "key"]].to_numpy()])


def contrasts() -> dict[str, dict[str, float]]:
    """Inside the practice: by member and rule, the change of habit that its card states."""
    from insights.models import Finding

    steps: dict[str, dict[str, float]] = {}
    rules = Finding.objects.filter(type="rule", standing=True)
    for member, key, facts in rules.values_list("member__handle", "key", "facts"):
        steps.setdefault(member, {})[key] = facts["more"]["mean"] - facts["less"]["mean"]
    return steps


def _held_later(case: str, days: pd.DataFrame, first: int) -> Iterator[Figure]:
    early = scorer()["first_days"](days, first)
    rules, (served, each, held) = _rules(early), TARGETS[first]
    ours, theirs = (
        scorer()["held_later"](own, days, first) for own in (rules, scorer()["regression"](early))
    )
    words = "{with_a_rule:.0%} of {members} have a rule, {rules_each:.1f} each; {held:.0%} of {checked} hold"
    met = ours["with_a_rule"] >= served and ours["rules_each"] >= each and ours["held"] >= held
    yield Figure(case, words.format_map(ours), f"{served:.0%}, {each or 'any'} each; {held:.0%}", bool(met))
    yield Figure("  regression", words.format_map(theirs))
    kept = _borne_out(scorer()["crossing"](rules), days, first)
    yield Figure("  later months' effects over the cards'", f"{kept:.2f}", "0.8 to 1.2", 0.8 <= kept <= 1.2)


def _borne_out(rules: pd.DataFrame, days: pd.DataFrame, first: int) -> float:
    """The sum of the later effects over that of the cards', each in deviations of its outcome."""
    told = later = 0.0
    for rule in rules[~rules["key"].str.contains("week_|steady_")].to_dict("records"):
        streams = scorer()["_streams"](days[days["member"] == rule["member"]])
        habit, outcome = streams[rule["habit"]], streams[rule["outcome"]]
        outcome = outcome.shift(-1) if OUTCOMES[rule["outcome"]].next_day else outcome
        after = slice(first, first + 365)
        slope = _slope(habit.iloc[after], outcome.iloc[after])
        if slope is not None and (scale := rule["direction"] * outcome.iloc[after].std()):
            told += rule["effect"] / scale
            later += slope * rule["step"] / scale
    return later / told


def _slope(habit: "pd.Series[float]", outcome: "pd.Series[float]") -> float | None:
    """By least squares, given what the scorer gives: the weekday, slow drift and the outcome's last value."""
    known, days = (habit.notna() & outcome.notna()).to_numpy(), np.arange(len(habit))
    if known.sum() < 30 or not habit[known].std():
        return None
    waves = np.cos(np.pi * np.outer((days + 0.5) / len(days), np.arange(1, max(2, len(days) // 45) + 1)))
    given = np.column_stack([habit, np.eye(7)[days % 7], waves, outcome.shift().fillna(outcome.mean())])
    return float(np.linalg.lstsq(given[known], outcome[known].to_numpy())[0][0])
