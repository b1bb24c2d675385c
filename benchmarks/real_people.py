"""Rules on real people, who come with no answer key: do they hold later, and do placebos give none."""

import runpy
from collections.abc import Iterator, Sequence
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
# Days of their records on which members are taken to join. Each leaves later months to check against.
STARTS = {"SoccerMon": range(0, 421, 60), "PMData": range(0, 61, 30)}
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
            yield from _held_later(f"{name}, {first} days", days, first, STARTS[name])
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


def _held_later(case: str, days: pd.DataFrame, first: int, starts: Sequence[int]) -> Iterator[Figure]:
    """For members who join on their first day, and then over every one of `starts` together."""
    ours, theirs, effects = [], [], []
    for start in starts:
        since = days[scorer()["_day_number"](days) >= start]
        rules = _rules(early := scorer()["first_days"](since, first))
        ours.append(scorer()["held_later"](rules, since, first))
        theirs.append(scorer()["held_later"](scorer()["regression"](early), since, first))
        effects.append(_later_and_told(scorer()["crossing"](rules), since, first))
    served, each, held = TARGETS[first]
    words = "{with_a_rule:.0%} of {members} have a rule, {rules_each:.1f} each; {held:.0%} of {checked} hold"
    for name, count in ((case, 1), (f"{case}, from {len(starts)} starting days", len(starts))):
        found = _together(ours[:count])
        met = found["with_a_rule"] >= served and found["rules_each"] >= each and found["held"] >= held
        yield Figure(name, words.format_map(found), f"{served:.0%}, {each or 'any'} each; {held:.0%}", met)
        yield Figure("  regression", words.format_map(_together(theirs[:count])))
        kept = float(np.divide(*np.sum(effects[:count], axis=0)))
        yield Figure(
            "  later months' effects over the cards'", f"{kept:.2f}", "0.8 to 1.2", 0.8 <= kept <= 1.2
        )
    lowest = pd.DataFrame(ours).min()
    yield Figure(
        "  the lowest from any one day", "{with_a_rule:.0%} have a rule; {held:.0%} hold".format_map(lowest)
    )


def _together(scores: list[dict[str, float]]) -> dict[str, float]:
    totals = {name: sum(score[name] for score in scores) for name in ("members", "checked")}
    over = {"with_a_rule": "members", "rules_each": "members", "held": "checked"}
    return totals | {
        name: float(sum(score[name] * score[of] for score in scores) / totals[of])
        for name, of in over.items()
    }


def _later_and_told(rules: pd.DataFrame, days: pd.DataFrame, first: int) -> tuple[float, float]:
    """The sum of the later effects and that of the cards', each in deviations of its outcome."""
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
    return later, told


def _slope(habit: "pd.Series[float]", outcome: "pd.Series[float]") -> float | None:
    """By least squares, given what the scorer gives: the weekday, slow drift and the outcome's last value."""
    known, days = (habit.notna() & outcome.notna()).to_numpy(), np.arange(len(habit))
    if known.sum() < 30 or not habit[known].std():
        return None
    waves = np.cos(np.pi * np.outer((days + 0.5) / len(days), np.arange(1, max(2, len(days) // 45) + 1)))
    given = np.column_stack([habit, np.eye(7)[days % 7], waves, outcome.shift().fillna(outcome.mean())])
    return float(np.linalg.lstsq(given[known], outcome[known].to_numpy())[0][0])
