"""Every page and API list, as a coach, a member and the lead. Times are on the server, database included."""

from collections.abc import Iterator
from math import ceil

from benchmarks.cost import GROWTH, Cost
from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice

TARGET_MS = 150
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
        target = f"under {TARGET_MS} ms, at most {GROWTH}×"
        yield Figure(page, "; ".join([str(cost), *said]), target, met and 1000 * cost.seconds < TARGET_MS)


def walk_large(practice: Practice) -> Iterator[Figure]:
    """For a practice on PostgreSQL that is filled and mined. It ends with everyone under one coach."""
    practice.call("benchmarks.speed.coaching_year:live_a_year")
    yield from _slowest("caseloads of 200", _walk(practice, 20, ROLES))
    practice.call("benchmarks.speed.walk:give_all_to_one_coach")
    yield from _slowest("one coach for all", _walk(practice, 20, ["coach", "lead"]))


def _slowest(case: str, pages: dict[str, list[Cost]]) -> Iterator[Figure]:
    """Every miss, and at least the five slowest."""
    slow = {page: sorted(costs)[ceil(0.95 * len(costs)) - 1] for page, costs in pages.items()}
    missed = [page for page, cost in slow.items() if 1000 * cost.seconds >= TARGET_MS]
    target = f"95% under {TARGET_MS} ms"
    for page in sorted(slow, key=slow.__getitem__, reverse=True)[: max(5, len(missed))]:
        measured = f"95% within {slow[page]}; median {1000 * _median(pages[page]).seconds:.0f} ms"
        yield Figure(f"{case}, {page}", measured, target, page not in missed)
    yield Figure(
        f"{case}, pages that meet it", f"{len(slow) - len(missed)} of {len(slow)}", "all", not missed
    )


def _walk_new(members: int, days: int) -> dict[str, list[Cost]]:
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", members, days)
        practice.run("mine")
        practice.call("benchmarks.speed.coaching_year:live_a_year")
        return _walk(practice, 5, ROLES)


def _walk(practice: Practice, repeats: int, roles: list[str]) -> dict[str, list[Cost]]:
    walked = practice.call("benchmarks.speed.walk:walk", repeats, roles)
    return {page: [Cost(*cost) for cost in costs] for page, costs in walked.items()}


def _median(costs: list[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]
