"""A rare yes/no outcome of the practice's own: is its trigger found, and nothing that runs backwards?"""

from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
import pandas as pd

from benchmarks.figures import Figure
from benchmarks.practice import empty_practice
from cairn.demo.simulation.migraines import RAISED_RISK, USUAL_RISK, with_migraines

SEED, PRACTICES, MEMBERS, DAYS, FIRST = 2100, 4, 40, 150, date(2025, 1, 6)
DATES = [FIRST + timedelta(day) for day in range(DAYS)]
TRIGGERED = {f"m{number}" for number in range(MEMBERS) if number % 5 < 3}
LASTING = {"goes_on": 0.45}


def run() -> Iterator[Figure]:
    for case, world, is_target in (
        ("attacks of a day", {}, True),
        ("attacks that last and change habits", LASTING, True),
        ("and 15% of days unanswered", LASTING | {"missed": 0.15}, False),
    ):
        rules = pd.concat(_rules(SEED + n, RAISED_RISK, world) for n in range(PRACTICES))
        true = rules.query("habit == 'sleep_minutes' and outcome == 'own:migraine' and member in @TRIGGERED")
        found, false = len(true) / (PRACTICES * len(TRIGGERED)), 1 - len(true) / max(len(rules), 1)
        met = (found >= 0.75 or not is_target) and false <= 0.1
        measured = (
            f"{found:.0%} of {PRACTICES * len(TRIGGERED)} found, {false:.0%} of {len(rules)} rules false"
        )
        yield Figure(
            case, measured, "75% found, at most 10% false" if is_target else "at most 10% false", met
        )
    rules = pd.concat(_rules(SEED + n, USUAL_RISK, LASTING) for n in range(PRACTICES))
    yield Figure(
        "rules where attacks last and nothing brings them on", f"{len(rules)} in {PRACTICES * MEMBERS}"
    )


def _rules(seed: int, raised: float, world: dict[str, float]) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    rows = pd.concat(
        pd.DataFrame(
            {"member": member, "date": DATES}
            | with_migraines(random, DAYS, raised=raised if member in TRIGGERED else USUAL_RISK, **world)
        )
        for member in (f"m{number}" for number in range(MEMBERS))
    )
    del rows["bedtime"]  # its true rules would hide false ones in the share
    with empty_practice() as practice:
        rows.to_csv(path := practice.folder / "days.csv", index=False, float_format="%g")
        practice.run("measure", "migraine", "--role", "outcome", "--better", "less", "--yes-no")
        practice.run("import_data", "--create", path)
        practice.run("mine")
        return practice.export("rules")
