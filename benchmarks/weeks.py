"""Whether everyone who recorded four of their first seven days has a weekly review on day 7."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from benchmarks.real_people import COHORTS, cohort

TABLES = COHORTS | {
    "LifeSnaps": ("lifesnaps/days.csv",),
    "NetHealth": ("nethealth/days.csv.gz",),
    "Bedtimes": ("bedtime/sleeps.csv",),
    "Simulated": ("simulated/90-days.csv.gz",),
}
NHANES_PEOPLE = 30


def run() -> Iterator[Figure]:
    days = first_days(7)
    weeks, recorded = reviews_of(days), days.groupby("member").size()
    for name, owed in recorded[recorded >= 4].groupby(lambda member: str(member).partition("-")[0]):
        theirs = weeks[weeks["member"].isin(owed.index)].dropna()
        measured = f"{len(theirs)} of {len(owed)} have one; {theirs['text'].nunique()} different texts"
        yield Figure(str(name), measured, "all", len(theirs) == len(owed))


def first_days(count: int) -> pd.DataFrame:
    cohorts = {name: cohort(*files) for name, files in TABLES.items()} | {"NHANES": _nhanes()}
    days = pd.concat(
        each.assign(member=f"{name}-" + each["member"].astype(str)) for name, each in cohorts.items()
    )
    days = days.dropna(how="all", subset=list(days.columns.drop(["member", "date"])))
    early: pd.DataFrame = days[
        (days["date"] - days.groupby("member")["date"].transform("min")).dt.days < count
    ]
    return early


def reviews_of(days: pd.DataFrame) -> pd.DataFrame:
    with empty_practice() as practice:
        days.to_csv(practice.folder / "days.csv", index=False)
        practice.run("import_data", "--create", practice.folder / "days.csv")
        practice.run("mine", "--processes=1")
        return practice.export("weeks")


def _nhanes() -> pd.DataFrame:
    """Daily steps alone. The survey gives no dates, so these are made up."""
    people = np.load(reference("cohorts", "nhanes", "minutes.npz"))
    steps = people["steps"][:NHANES_PEOPLE].astype(int).sum(axis=2)
    rows = [
        (person, pd.Timestamp("2006-01-02") + pd.Timedelta(days=day), total)
        for person, week in zip(people["seqn"], steps, strict=False)
        for day, total in enumerate(week)
        if total
    ]
    return pd.DataFrame(rows, columns=["member", "date", "steps"])
