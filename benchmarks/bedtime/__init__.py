"""How far bedtime estimates are from the truth, each from earlier nights only, beside the post's models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.bedtime.people import Person, fitbit_owner, hourly, made_up, pmdata
from benchmarks.bedtime.post import MODELS, bayesian
from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from devices.daytable import Floats
from insights.methods.bedtime import Confirmed, Estimate, Night, estimate
from insights.methods.bedtime.nights import DAY, LENGTHS, clock_gap

Case = tuple[Confirmed, Sequence[Confirmed]]  # a night, and those before it

FIRST_NIGHT = 5  # counted from 0, so that the post's models have something to average
MEAN_SHARE, MEDIAN_SHARE, COVERS = 0.7, 0.5, (0.72, 0.88)
MILLISECONDS = 50


def run() -> Iterator[Figure]:
    people = pmdata()
    yield from _table("PMData", people, held=True)
    yield from _table("a Fitbit export", fitbit_owner(), held=True)
    yield from _table("PMData in hourly counts", hourly(people))
    yield from _table("made up, phone put down early", made_up(put_down=45))
    yield from _table("made up, changing shifts and no roster", made_up(shifts=True))
    yield from _through_the_commands()


def _table(name: str, people: list[Person], *, held: bool = False) -> Iterator[Figure]:
    """Errors are RMSE / mean / median. Real people are `held` to the targets."""
    histories = [person.nights() for person in people]
    cases = [(nights[at], nights[:at]) for nights in histories for at in range(FIRST_NIGHT, len(nights))]
    name = f"{name}, {len(cases)} nights"
    errors = {
        model: _errors([model(night.night, earlier) for night, earlier in cases], cases)
        for model in MODELS.values()
    }
    for label, model in MODELS.items():
        yield Figure(f"{name}, {label}", _told(errors[model]))

    for label, found in {
        "without steps": [estimate(replace(night.night, steps=None), earlier) for night, earlier in cases],
        "with the device off for the night": [estimate(_taken_off(n.night), earlier) for n, earlier in cases],
        "with no night confirmed": [estimate(night.night, []) for night, _ in cases],
    }.items():
        error = _errors([one.bedtime for one in found], cases)
        yield Figure(f"{name}, Cairn {label}", f"{_told(error)}, covers {_covers(found, cases):.0%}")

    ours = [estimate(night.night, earlier) for night, earlier in cases]
    error = _errors([one.bedtime for one in ours], cases)
    mean, median = error.mean() / errors[bayesian].mean(), np.median(error) / np.median(errors[bayesian])
    covers = _covers(ours, cases)
    figure = Figure(f"{name}, Cairn", f"{_told(error)} ({mean:.2f}x, {median:.2f}x), covers {covers:.0%}")
    met = mean <= MEAN_SHARE and median <= MEDIAN_SHARE and COVERS[0] <= covers <= COVERS[1]
    target = f"{MEAN_SHARE}x the mean, {MEDIAN_SHARE}x the median, covers {COVERS[0]:.0%} to {COVERS[1]:.0%}"
    yield replace(figure, target=target, met=bool(met)) if held else figure


def _taken_off(night: Night) -> Night:
    """From 11 hours before waking until well after it."""
    if night.steps is None:
        return night
    return replace(night, steps=np.where(LENGTHS > 11 * 60, night.steps, 0), carried=False)


def _through_the_commands() -> Iterator[Figure]:
    """Every third bedtime is left blank, then `import_data`, `mine` and `export_data days`."""
    truth = pd.read_csv(reference("cohorts", "bedtime", "sleeps.csv"))
    blank = truth.groupby("member").cumcount() % 3 == 2
    with empty_practice() as practice:
        sheet = practice.folder / "sleeps.csv"
        truth.assign(bedtime=truth.bedtime.mask(blank)).to_csv(sheet, index=False)
        practice.run("import_data", "--create", sheet, reference("cohorts", "bedtime", "steps.csv.gz"))
        practice.run("mine")
        days = practice.export("days")[["member", "date", "bedtime_estimate"]].dropna()
        slowest = practice.call("benchmarks.bedtime.timing:slowest_estimate")
    found = truth[blank].merge(days)
    gaps = pd.to_timedelta(found.bedtime_estimate + ":00") - pd.to_timedelta(found.bedtime + ":00")
    error = abs(clock_gap(gaps.dt.total_seconds().to_numpy() / 60, 0))
    yield Figure(
        "PMData through the commands, every third bedtime blank",
        f"{len(found)} estimates, {_told(error)}",
        f"{blank.sum()} estimates",
        len(found) == len(days) == blank.sum(),
    )
    yield Figure(
        "one estimate from the database, slowest member",
        f"{slowest:.0f} ms of CPU",
        f"{MILLISECONDS} ms",
        slowest <= MILLISECONDS,
    )


def _errors(bedtimes: Sequence[float], cases: Sequence[Case]) -> Floats:
    return abs(clock_gap(np.array(bedtimes) - [night.bedtime for night, _ in cases], 0))


def _covers(estimates: Sequence[Estimate], cases: Sequence[Case]) -> float:
    pairs = zip(estimates, cases, strict=True)
    return float(
        np.mean([(night.bedtime - e.low) % DAY <= (e.high - e.low) % DAY for e, (night, _) in pairs])
    )


def _told(errors: Floats) -> str:
    return f"{np.sqrt(np.mean(errors**2)):.0f} / {errors.mean():.0f} / {np.median(errors):.0f} min"
