"""PSVI: are its insights found, true, repeatable, varied, up to date and quick?"""

import time
from collections.abc import Iterator
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.figures import Figure
from benchmarks.insights import cases
from benchmarks.insights.apriori import apriori_insights
from benchmarks.tables import Tables, exported, first_days
from devices.daytable import DayTable
from devices.metrics import metric
from insights.methods.psvi import draft_insights
from insights.methods.psvi.contrasts import contrasts

SEED = 11
SHUFFLES = 3


def run() -> Iterator[Figure]:
    random = np.random.default_rng(SEED)
    simulated, real = cases.simulated(200, 182, SEED), cases.real_people()
    yield _planted_mondays(simulated, random)
    yield _shuffled("simulated", simulated, random)
    copies = {f"{member}-{copy}": table for member, table in real.items() for copy in range(SHUFFLES)}
    yield _shuffled("real", copies, random)
    yield _odd_and_even_weeks(real)
    yield from _against_apriori(real, random)
    yield _speed()
    yield from _over_time(random)


def _planted_mondays(members: Tables, random: np.random.Generator) -> Figure:
    found = exported(
        "insights", {name: cases.with_steps(t, t.weekdays == 0, random) for name, t in members.items()}
    )
    hits = _top(found, 3).query("measurement == 'steps' and context_a == 'monday' and difference < 0")
    share = len(hits) / len(members)
    return Figure(
        "planted Mondays among the top three", f"{share:.0%} of {len(members)}", "90%", share >= 0.9
    )


def _shuffled(who: str, members: Tables, random: np.random.Generator) -> Figure:
    found = exported("insights", {name: cases.shuffled(table, random) for name, table in members.items()})
    rate = found["kind"].isin(["weekday", "period"]).sum() / len(members)
    case = f"weekday and period insights in shuffled days, {who}"
    return Figure(case, f"{rate:.3f} per member, of {len(members)}", "at most 0.1", rate <= 0.1)


def _odd_and_even_weeks(members: Tables) -> Figure:
    found = exported(
        "insights", {name: cases.only(table, cases.in_odd_weeks(table)) for name, table in members.items()}
    )
    same = []
    for row in found.query("kind == 'weekday'").to_dict("records"):
        table = members[row["member"]]
        even = cases.only(table, ~cases.in_odd_weeks(table))
        difference = _difference(even, row["measurement"], (row["context_a"], row["context_b"]))
        same.append(difference * row["difference"] > 0)
    share = sum(same) / len(same)
    case = "odd weeks' weekday insights with the same sign in even weeks"
    return Figure(case, f"{share:.0%} of {len(same)}", "90%", share >= 0.9)


def _difference(table: DayTable, measurement: str, names: tuple[str, str]) -> float:
    weekdays = contrasts(table, metric(measurement).night)["weekday"]
    contrast = next(each for each in weekdays if (each.name_a, each.name_b) == names)
    return float(
        np.nanmean(table.columns[measurement][contrast.a])
        - np.nanmean(table.columns[measurement][contrast.b])
    )


def _against_apriori(members: Tables, random: np.random.Generator) -> Iterator[Figure]:
    top = _top(exported("insights", members), 5)
    enough = [name for name, table in members.items() if cases.days_with_data(table) >= 56]
    served = len(set(enough) & set(top["member"]))
    yield Figure(
        "members with 8 weeks who get an insight",
        f"{served} of {len(enough)}",
        "half",
        2 * served >= len(enough),
    )

    # Variety that survives shuffling is variety of noise, so each count is given for shuffled days too.
    ours, noise = top["key"].nunique(), [cases.shuffled(table, random) for table in members.values()]
    ours_in_noise = len({draft.key for table in noise for draft in draft_insights(table, {}, set())[:5]})
    for support, target in ((0.5, "2 times"), (0.9, "report")):
        theirs, in_noise = (
            len({key for table in tables for key in apriori_insights(table, support)[:5]})
            for tables in (members.values(), noise)
        )
        yield Figure(
            f"distinct insights in everyone's top five, against Apriori at support {support}",
            f"{ours} against {theirs}, {ours / theirs:.1f} times; "
            f"in shuffled days {ours_in_noise} against {in_noise}",
            target,
            target == "report" or ours >= 2 * theirs,
        )


def _top(found: pd.DataFrame, count: int) -> pd.DataFrame:
    return found.sort_values("confidence", ascending=False, kind="stable").groupby("member").head(count)


def _speed() -> Figure:
    times = []
    for table in cases.with_every_metric(30, 365, SEED):
        start = time.process_time()
        draft_insights(table, {}, set())
        times.append(1000 * (time.process_time() - start))
    return Figure("scoring one member-year", f"{median(times):.0f} ms of CPU", "25 ms", median(times) <= 25)


def _over_time(random: np.random.Generator) -> Iterator[Figure]:
    """26 weeks of one life, then 26 of another, mined each week with the insights that stand."""
    tables = list(cases.simulated(100, 364, SEED).values())
    later = np.arange(364) >= 182
    monday = "steps:lower:monday:other_days"
    for case, key, on_mondays, when, appears in (
        ("weeks until an ended Monday pattern is gone", monday, True, ~later, False),
        ("weeks until a new Monday pattern is found", monday, True, later, True),
        ("weeks until a lasting drop in steps is found", "steps:lower:period", False, later, True),
    ):
        planted = [cases.with_steps(t, when & ((t.weekdays == 0) | (not on_mondays)), random) for t in tables]
        weeks = [_weeks_until(table, key, appears) for table in planted]
        half, most = np.quantile(weeks, [0.5, 0.9], method="higher")
        yield Figure(case, f"median {half}; 90% within {most}")


def _weeks_until(table: DayTable, key: str, appears: bool) -> int:
    standing: set[str] = set()
    for week in range(27):
        so_far = first_days(table, 182 + 7 * week)
        standing = {draft.key for draft in draft_insights(so_far, {}, standing)}
        if (key in standing) == appears:
            return week
    return 27
