"""Every page, API list and task, and what people save. Times are on the server, with the database."""

from collections.abc import Iterator
from math import ceil

from benchmarks.cost import GROWTH, Cost
from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice

TARGET_MS = 150
LISTS_MS = 200  # Members and Queue work out a whole caseload
ROLES = ["coach", "member", "lead"]


def run() -> Iterator[Figure]:
    """200 members of two years, on SQLite, against a tenth of the members and a tenth of the days."""
    large, few_members, few_days = (
        _walk_new(members, days) for members, days in ((200, 730), (20, 730), (200, 73))
    )
    for page, costs in large.items():
        cost, said, met = _median(costs), [], True
        for name, tenth in (("members", few_members), ("days", few_days)):
            if page in tenth:
                times = cost.seconds / (usual := _median(tenth[page])).seconds
                said.append(f"{times:.1f}× that of a tenth of the {name}, {usual}")
                met &= times <= GROWTH
        target = f"at most {GROWTH}×"
        if not page.startswith("task"):  # nobody waits for those
            target, met = f"under {_target_ms(page)} ms, {target}", met and _meets(page, cost)
        yield Figure(page, "; ".join([str(cost), *said]), target, met)


def walk_large(practice: Practice) -> Iterator[Figure]:
    """For a practice on PostgreSQL that is filled and mined. It ends with ten caseloads under one coach."""
    practice.call("benchmarks.speed.coaching_year:live_a_year")
    usual = _walk(practice, 20, ROLES)
    yield from _slowest("caseloads of 200", usual)
    practice.call("benchmarks.speed.walk:join_caseloads", 10)
    tenfold = _walk(practice, 5, ["coach"])
    for page in ("coach members", "coach queue"):
        cost, before = _median(tenfold[page]), _median(usual[page])
        times = cost.seconds / before.seconds
        yield Figure(
            f"a caseload of 2,000, {page}", f"{cost}; {times:.1f}× {before}", f"{GROWTH}×", times <= GROWTH
        )


def _target_ms(page: str) -> int:
    return LISTS_MS if page.split()[1] in ("members", "queue") else TARGET_MS


def _meets(page: str, cost: Cost) -> bool:
    return 1000 * cost.seconds < _target_ms(page)


def _slowest(case: str, pages: dict[str, list[Cost]]) -> Iterator[Figure]:
    """Every miss, and at least the five slowest."""
    slow = {page: sorted(costs)[ceil(0.95 * len(costs)) - 1] for page, costs in pages.items()}
    missed = [page for page, cost in slow.items() if not _meets(page, cost)]
    for page in sorted(slow, key=slow.__getitem__, reverse=True)[: max(5, len(missed))]:
        measured = f"95% within {slow[page]}; median {1000 * _median(pages[page]).seconds:.0f} ms"
        yield Figure(f"{case}, {page}", measured, f"95% under {_target_ms(page)} ms", page not in missed)
    yield Figure(
        f"{case}, pages that meet it", f"{len(slow) - len(missed)} of {len(slow)}", "all", not missed
    )


def _walk_new(members: int, days: int) -> dict[str, list[Cost]]:
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", members, days)
        practice.run("mine")
        practice.call("benchmarks.speed.coaching_year:live_a_year")
        pages, saves = _walk(practice, 5, ROLES), _timed(practice, "acts:saves", 5)
        return pages | saves | _timed(practice, "acts:tasks")


def _walk(practice: Practice, repeats: int, roles: list[str]) -> dict[str, list[Cost]]:
    return _timed(practice, "walk:walk", repeats, roles)


def _timed(practice: Practice, function: str, *arguments: object) -> dict[str, list[Cost]]:
    timed = practice.call(f"benchmarks.speed.{function}", *arguments)
    return {name: [Cost(*cost) for cost in costs] for name, costs in timed.items()}


def _median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]
