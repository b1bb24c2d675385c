"""How long a command, the demo and the server take to start."""

import time
from collections.abc import Iterator

import requests

from benchmarks.cost import growth
from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice

MEMBERS = 100


def run() -> Iterator[Figure]:
    with empty_practice() as practice:
        yield Figure("demo", str(practice.cost("demo")))
    with empty_practice() as practice:
        costs = []
        for members in (MEMBERS, 10 * MEMBERS):
            practice.call("benchmarks.population:populate", members, 30)
            costs.append(practice.cost("token", "--member=m0", "--scope=read"))
            yield Figure(f"serve, {members} members", _serve(practice))
        yield growth(f"a command that does little, {MEMBERS} members", *costs)


def _serve(practice: Practice) -> str:
    start = time.perf_counter()
    with practice.serving() as address:
        requests.get(f"{address}/sign-in/", timeout=60).raise_for_status()
        page = time.perf_counter() - start
        while not requests.get(f"{address}/health/", timeout=60).ok:
            if time.perf_counter() - start > 120:
                raise RuntimeError("The workers did not start.")
            time.sleep(0.1)
        return f"{page:.1f} s to the first page, {time.perf_counter() - start:.1f} s until every part is up"
