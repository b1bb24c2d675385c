"""Rules on real people: the placebo check, a known effect, and the next night's prediction."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from benchmarks.rules.matching import predict_by_rules
from benchmarks.rules.offline import across_placebo, claims, mine, placebo
from benchmarks.tables import Tables, as_tables
from devices.daytable import DayTable
from insights.catalogue.outcomes import OUTCOMES
from insights.methods.rules.forecast import expect_after

PREDICTORS = ("static rules", "online rules", "running mean", "recent nights")


def real_people() -> Iterator[Figure]:
    for name in ("pmdata", "lifesnaps"):
        tables = as_tables(pd.read_csv(reference("cohorts", name, "days.csv")))
        turned = [placebo(tables, seed) for seed in range(20)]
        rate = np.mean([len(across_placebo(claims(mine(cohort)))) / len(cohort) for cohort in turned])
        measured = (
            f"{rate:.3f} rules per member; {len(claims(mine(tables))) / len(tables):.2f} on the true days"
        )
        yield Figure(f"placebo, {name}, 20 rotations", measured, "at most 0.1", bool(rate <= 0.1))
        errors = prediction_errors(tables)
        measured = ", ".join(f"{predictor} {error:.3f}" for predictor, error in errors.items())
        yield Figure(
            f"next night, {name}, squared error over the running mean's",
            measured,
            "recent nights, which the product uses, wins",
            min(errors, key=errors.__getitem__) == "recent nights",
        )
    yield _whoop()


def prediction_errors(tables: Tables) -> dict[str, float]:
    """Each member's outcome with 40 nights or more is split 70/30 in time. The mean is geometric."""
    errors = [
        _errors(table, outcome)
        for table in tables.values()
        for outcome in OUTCOMES
        if outcome in table.columns
        and not OUTCOMES[outcome].felt
        and np.isfinite(table.columns[outcome]).sum() >= 40
    ]
    ratios = np.log([error / error[PREDICTORS.index("running mean")] for error in errors])
    return dict(zip(PREDICTORS, np.exp(ratios.mean(axis=0)).tolist(), strict=True))


def _errors(table: DayTable, outcome: str) -> np.ndarray:
    stream = table.columns[outcome]
    nights = np.flatnonzero(np.isfinite(stream))
    tested = nights[round(0.7 * len(nights)) :]
    start = int(tested[0])
    predictions = [
        predict_by_rules(table, outcome, start, online=False)[tested - start],
        predict_by_rules(table, outcome, start, online=True)[tested - start],
        [np.nanmean(stream[:night]) for night in tested],
        [expect_after(stream[:night]) for night in tested],
    ]
    return np.asarray(((np.array(predictions) - stream[tested]) ** 2).mean(axis=1))


def _whoop() -> Figure:
    with empty_practice() as practice:
        practice.run("import_data", "--member", "whoop", "--create", reference("exports", "whoop", "a"))
        practice.run("mine")
        rules = practice.export("rules")
    found = rules[(rules["habit"] == "tag:alcohol") & (rules["outcome"] == "resting_hr")]
    told = "{effect:+.1f} bpm ({low:.1f} to {high:.1f}), probability {probability}"
    measured = "; ".join(told.format_map(rule) for _, rule in found.iterrows())
    return Figure(
        "WHOOP member, alcohol and resting heart rate", measured or "none", "a rule", len(found) == 1
    )
