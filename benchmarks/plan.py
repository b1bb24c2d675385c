"""Tonight's plan for a member with two years of days and every rule approved."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from benchmarks.practice import empty_practice


def run() -> Iterator[Figure]:
    with empty_practice() as practice:
        milliseconds, advice, steps = practice.call("benchmarks.plan_timing:measure")
    case = f"a plan of {steps} steps from {advice} recommendations, median of 50"
    yield Figure(case, f"{milliseconds:.1f} ms", "under 50 ms", milliseconds < 50 and steps > 0)
