"""Fifty people use `serve` as it comes, over HTTP, while it mines the whole practice."""

import random
import re
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from typing import Any

import numpy as np
import requests

from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice

MEMBERS, CASELOAD, DAYS = 400, 80, 365
COACHES, AT_ONCE = MEMBERS // CASELOAD, 50
SECONDS, THINKING, TARGET_MS = 45, 5, 500
FLAT_OUT_MS, FLAT_OUT_RATE = 1000, 100


class Visitor:
    def __init__(self, address: str, cookie: str, seed: int) -> None:
        self.address, self.chance, self.session = address, random.Random(seed), requests.Session()
        self.session.trust_env = False  # or it would look for a proxy at every request, on the same cores
        self.session.cookies["sessionid"] = cookie
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.session.get(f"{address}/settings/").raise_for_status()  # for the CSRF cookie
        self.members = [row["id"] for row in self.session.get(f"{address}/api/v1/members/").json()["results"]]

    def ask(self, path: str, method: str = "GET", **body: Any) -> requests.Response | None:
        """Redirects are followed, and count towards the time, as they do for a person."""
        name, start = f"{method} {re.sub(r'[0-9][0-9-]*', 'N', path.replace('/v1', ''))}", time.perf_counter()
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"] or ""}
        try:
            response = self.session.request(method, self.address + path, headers=headers, timeout=60, **body)
            response.raise_for_status()
        except requests.RequestException as error:
            self.errors.append(f"{name}: {error}")
            return None
        finally:
            self.times[name].append(1000 * (time.perf_counter() - start))
        return response

    def as_member(self) -> dict[Callable[[], object], int]:
        """What they might do next, and how often. One time in four it is a write."""
        own, day = f"/members/{self.members[0]}", date.today() - timedelta(self.chance.randint(2, 30))
        night = {"bedtime": "23:00", "wake_time": "07:00", "rating": self.chance.randint(1, 5)}
        return {
            lambda: self.ask("/me/"): 6,
            lambda: self.ask("/me/data/"): 2,
            lambda: self.ask(f"{own}/days/"): 2,
            lambda: self.ask("/me/recommendations/"): 1,
            lambda: self.ask(f"/api/v1{own}/plan/"): 2,
            lambda: self.ask(f"/api/v1{own}/days/"): 2,
            lambda: self.ask("/me/log/", "POST", data={"uid": uuid.uuid4(), "what": "tag:sauna"}): 3,
            lambda: self.ask(f"/api/v1{own}/check-ins/{day}/", "PUT", json=night): 2,
        }

    def as_coach(self) -> dict[Callable[[], object], int]:
        theirs = f"/members/{self.chance.choice(self.members)}"
        return {
            lambda: self.ask("/members/"): 2,
            lambda: self.ask("/queue/"): 2,
            lambda: self.ask("/inbox/"): 1,
            lambda: self.ask(f"{theirs}/"): 2,
            lambda: self.ask(f"{theirs}/trends/"): 1,
            self.review: 3,
        }

    def review(self) -> None:
        queue = self.ask("/api/v1/findings/?page_size=1")
        for card in queue.json()["results"] if queue else []:
            words = {name: card[name] for name in ("version", "text", "action")}
            decision = {"decision": self.chance.choice(["approve", "reject"]), "reason": "known"}
            self.ask(f"/findings/{card['id']}/", "POST", data=words | decision)

    def browse(self, is_coach: bool, thinking: float) -> None:
        ends = time.monotonic() + SECONDS
        while time.monotonic() + (pause := thinking * self.chance.expovariate(1)) < ends:
            time.sleep(pause)
            acts = self.as_coach() if is_coach else self.as_member()
            self.chance.choices(list(acts), list(acts.values()))[0]()


def run() -> Iterator[Figure]:
    emails = [f"coach{number}@example.org" for number in range(COACHES)]
    emails += [f"m{number}@example.org" for number in range(1, AT_ONCE - COACHES + 1)]
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", MEMBERS, DAYS, CASELOAD)
        practice.run("mine")
        practice.call("benchmarks.speed.coaching_year:live_a_year")
        cookies = practice.call("benchmarks.population:sign_in", emails)
        with practice.serving() as address:
            for thinking in (THINKING, 0):
                visitors = [Visitor(address, cookie, seed) for seed, cookie in enumerate(cookies)]
                yield from _crowd(practice, visitors, thinking)


def _crowd(practice: Practice, visitors: list[Visitor], thinking: float) -> Iterator[Figure]:
    with ThreadPoolExecutor(AT_ONCE + 1) as pool:
        mining = pool.submit(practice.call, "benchmarks.speed.busy_miner:keep_mining", SECONDS + 3)
        time.sleep(3)
        list(pool.map(lambda number: visitors[number].browse(number < COACHES, thinking), range(AT_ONCE)))
    times: dict[str, list[float]] = defaultdict(list)
    for visitor in visitors:
        for name, theirs in visitor.times.items():
            times[name] += theirs
    every, errors = np.concatenate(list(times.values())), [e for one in visitors for e in one.errors]
    case = f"{AT_ONCE} people, " + (f"thinking {thinking} s on average" if thinking else "never pausing")
    median, slow = np.percentile(every, [50, 95])
    measured = (
        f"95% within {slow:.0f} ms, median {median:.0f} ms, {len(every) / SECONDS:.0f} requests a second"
    )
    if thinking:
        yield Figure(case, measured, f"95% under {TARGET_MS} ms", slow < TARGET_MS)
    else:
        met = slow < FLAT_OUT_MS and len(every) >= FLAT_OUT_RATE * SECONDS
        yield Figure(case, measured, f"95% under {FLAT_OUT_MS} ms, {FLAT_OUT_RATE} a second", met)
    yield Figure(
        f"{case}, errors", "; ".join([f"{len(errors)} of {len(every)}", *errors[:3]]), "0", not errors
    )
    slowest = sorted(times, key=lambda name: -np.median(times[name]))[:3]
    yield Figure(f"{case}, slowest", ", ".join(f"{name} {np.median(times[name]):.0f} ms" for name in slowest))
    yield Figure(f"{case}, members mined meanwhile", str(mined := mining.result()), "some", mined > 0)
