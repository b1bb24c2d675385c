"""From a finished upload to findings for the coach, against `serve` as it comes."""

import runpy
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import pandas as pd
import requests

from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from cairn.demo.simulation import made_up_member
from devices.units import written

MEMBERS, SECONDS, PATIENCE = 40, 10, 120


def run() -> Iterator[Figure]:
    apple = runpy.run_path(str(reference("tools", "apple_export.py")))["write"]
    uploads: list[tuple[str, int, str, Callable[[int, str], object]]] = [
        (name, days, way, write)
        for name, write in (("days.csv", _spreadsheet), ("export.zip", apple))
        for days, way in ((365, "page"), (365, "API"), (3650, "page"))
    ]
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", MEMBERS, 365)
        practice.run("mine")
        practice.call("benchmarks.population:populate", MEMBERS + len(uploads), 0)
        sessions = practice.call("benchmarks.population:sign_in", ["coach0@example.org"])
        with practice.serving() as address, requests.Session() as coach:
            coach.cookies["sessionid"] = sessions[0]
            time.sleep(10)  # a server that has been up for a while
            for number, (name, days, way, write) in enumerate(uploads, MEMBERS):
                write(days, str(practice.folder / name))
                seconds = _until_found(coach, address, f"m{number}", way, practice.folder / name)
                case = f"{name} of {days} days, through the {way}"
                if days > 365:
                    yield Figure(case, f"{seconds:.1f} s")
                else:
                    yield Figure(case, f"{seconds:.1f} s", f"{SECONDS} s", seconds <= SECONDS)


def _spreadsheet(days: int, path: str) -> None:
    history = made_up_member(0, days, date.today() - timedelta(1), seed=days)
    pd.DataFrame([{"date": day, **written(values)} for day, values in history.items()]).to_csv(
        path, index=False
    )


def _until_found(coach: requests.Session, address: str, handle: str, way: str, file: Path) -> float:
    get = partial(coach.get, timeout=PATIENCE)
    member = get(f"{address}/api/v1/members/?handle={handle}").json()["results"][0]["id"]
    page = f"{address}/members/{member}/upload/"
    get(page).raise_for_status()
    with file.open("rb") as content:
        coach.post(
            page if way == "page" else f"{address}/api/v1/members/{member}/uploads/",
            files={"files": content},
            headers={"X-CSRFToken": str(coach.cookies["csrftoken"])},
            timeout=PATIENCE,
        ).raise_for_status()
    start = time.perf_counter()
    findings = f"{address}/api/v1/findings/?member={member}&state="
    # Someone who is doing well has findings, but no card.
    while not any(get(findings + state).json()["results"] for state in ("queued", "noted")):
        if time.perf_counter() - start > PATIENCE:
            raise RuntimeError(f"No findings came of {file.name}.")
        time.sleep(0.25)
    return time.perf_counter() - start
