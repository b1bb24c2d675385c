"""N-of-1 rules on cohorts with known effects, beside what an analyst would run, then on real people."""

import importlib.util
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, reference
from benchmarks.rules.offline import (
    ECHOES,
    NOTHING,
    PATCHY,
    PLAIN,
    PRIVATE,
    ROUGH,
    SLIGHT,
    Claims,
    claims,
    ever_offered,
    mine,
    mine_alone,
    peers,
    scorable,
)
from benchmarks.rules.people import real_people
from benchmarks.tables import Tables, as_frame, as_tables, exported
from cairn.demo.simulation import Cohort, World, simulate

SEEDS = range(100, 105)
COLUMNS = ["member", "habit", "outcome", "direction"]
PCMCI_MEMBERS = 20  # of each cohort: it is slow, and treats each member alone


def run() -> Iterator[Figure]:
    stated: list[tuple[float, bool]] = []
    yield from _against_peers("60 members, 90 days", _cohorts(PLAIN), {"regression": 3, "pcmci": 2.5}, stated)
    yield from _against_peers(
        "60 members, 180 days, rough", _cohorts(ROUGH), {"regression": 2, "pcmci": 2}, stated
    )
    yield from _against_peers("effects that are not shared", _cohorts(PRIVATE), {"regression": 1}, stated)
    yield from _against_peers(
        "reference cohort, 90 days", [_reference("90-days")], {"regression": 3, "pcmci": 2.5}, stated
    )
    # Lone members make few claims in 90 days, so a steady false share takes more cohorts.
    for days, seeds in ((90, range(100, 115)), (180, SEEDS)):
        cohorts = [simulate(replace(PLAIN, days=days), seed) for seed in seeds]
        yield from _alone(f"{days} days", cohorts)
        yield from _alone(f"reference cohort, {days} days", [_reference(f"{days}-days")])
    yield from _alone("a year of slight effects", [simulate(SLIGHT, seed) for seed in SEEDS[:3]])
    near = [true for probability, true in stated if 0.85 <= probability <= 0.95]
    share = float(np.mean(near))
    yield Figure(
        "rules given 85 to 95%", f"{share:.1%} of {len(near)} are true", "about 90%", 0.86 <= share <= 0.95
    )
    yield from _nothing_to_find()
    yield from _over_time()
    yield from real_people()


def _alone(case: str, cohorts: Sequence[Cohort]) -> Iterator[Figure]:
    return _against_peers(
        f"each member alone, {case}",
        cohorts,
        {"regression": 1},
        [],
        lambda tables: claims(mine_alone(tables)),
    )


def _through_commands(tables: Tables) -> Claims:
    rules = exported("rules", tables)
    return scorable(
        dict(zip(rules[COLUMNS].itertuples(index=False, name=None), rules["probability"], strict=True))
    )


def _against_peers(
    case: str,
    cohorts: Sequence[Cohort],
    multiples: dict[str, float],
    stated: list[tuple[float, bool]],
    mined: Callable[[Tables], Claims] = _through_commands,
) -> Iterator[Figure]:
    """Adds each rule's probability, and whether it is true, to `stated`."""
    ours = [mined(cohort.tables) for cohort in cohorts]
    stated += [(p, rule in c.truth) for c, own in zip(cohorts, ours, strict=True) for rule, p in own.items()]
    found, false = _score([pd.DataFrame(list(own), columns=COLUMNS) for own in ours], cohorts)
    yield Figure(case, f"{found:.1%} found, {false:.1%} false", "at most 10% false", false <= 0.1)
    for peer, multiple in multiples.items():
        if peer == "pcmci" and not importlib.util.find_spec("tigramite"):
            yield Figure("  against pcmci", "not measured: tigramite, which is GPL, is not installed")
            continue
        sample = (
            [_some(c, PCMCI_MEMBERS) for c in cohorts] if peer == "pcmci" and len(cohorts) > 1 else cohorts
        )
        theirs, wrong = _score([peers()[peer](as_frame(cohort.tables)) for cohort in sample], sample)
        measured = f"{found / theirs:.2f}× its {theirs:.1%} found ({wrong:.1%} false)"
        yield Figure(f"  against {peer}", measured, f"{multiple}×", found >= multiple * theirs)


def _nothing_to_find() -> Iterator[Figure]:
    cases = {
        "no effects": _cohorts(NOTHING),
        "each day 0.7 of the last": _cohorts(ECHOES),
        "a tagged roster": _cohorts(replace(NOTHING, roster="tagged")),
        "an untagged roster": _cohorts(replace(NOTHING, roster="untagged")),
        "an untagged roster, twice as strong": _cohorts(replace(NOTHING, roster="untagged", roster_pull=2)),
    }
    rates = {
        case: fmean(len(claims(mine(cohort.tables))) / len(cohort.tables) for cohort in cohorts)
        for case, cohorts in cases.items()
    }
    tables = _reference("no-effects").tables
    rates["no effects, reference cohort"] = len(_through_commands(tables)) / len(tables)
    for case, rate in rates.items():
        yield Figure(case, f"{rate:.3f} rules per member", "at most 0.1", rate <= 0.1)


def _over_time() -> Iterator[Figure]:
    cohorts = _cohorts(replace(PLAIN, days=180))
    ever = [ever_offered(cohort.tables, range(30, 181, 3))[-1] for cohort in cohorts]
    found, false = _score([pd.DataFrame(list(own), columns=COLUMNS) for own in ever], cohorts)
    measured = f"{false:.1%} of all ever offered are false, {found:.1%} found"
    yield Figure("mined every 3 days from day 30 to 180", measured, "at most 15% false", false <= 0.15)
    looks, cohorts = range(12, 61, 2), _cohorts(PATCHY)
    offered = [ever_offered(cohort.tables, looks) for cohort in cohorts]
    for day in (14, 30, 60):
        so_far = [
            (own[looks.index(day)].keys(), cohort.truth) for own, cohort in zip(offered, cohorts, strict=True)
        ]
        served = (
            np.mean([len({rule[0] for rule in rules & truth}) for rules, truth in so_far]) / PATCHY.members
        )
        wrong, total = (
            sum(len(rules - truth) for rules, truth in so_far),
            sum(len(rules) for rules, _ in so_far),
        )
        measured = f"{served:.0%} of members have a true rule; {wrong} of {total} rules are false"
        yield Figure(f"a new practice of 40, patchy logging, by day {day}", measured)


def _score(claimed: Sequence[pd.DataFrame], cohorts: Sequence[Cohort]) -> tuple[float, float]:
    """The mean share of true effects found, and of claims that are false."""
    scores = pd.DataFrame(
        peers()["score"](own, pd.DataFrame(list(cohort.truth), columns=COLUMNS), len(cohort.tables))
        for own, cohort in zip(claimed, cohorts, strict=True)
    )
    return float(scores["found"].mean()), float(scores["false_share"].mean())


def _cohorts(world: World) -> list[Cohort]:
    return [simulate(world, seed) for seed in SEEDS]


def _reference(name: str) -> Cohort:
    days, truth = (
        pd.read_csv(reference("cohorts", "simulated", name + end)) for end in (".csv.gz", ".truth.csv")
    )
    return Cohort(dict(as_tables(days)), set(truth[COLUMNS].itertuples(index=False, name=None)))


def _some(cohort: Cohort, members: int) -> Cohort:
    tables = dict(list(cohort.tables.items())[:members])
    return Cohort(tables, {effect for effect in cohort.truth if effect[0] in tables})
