"""The largest push, and a JSON file of 190 MB, with steps in every minute."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.practice import empty_practice
from benchmarks.speed.importers import COMMAND, PUSH, cost_by

MEGABYTES = 300
SIZES = {PUSH: 64_000_000, COMMAND: 190_000_000}
MINUTE = timedelta(minutes=1)
Layout = tuple[str, Callable[[datetime], str], str]  # what comes before the minutes, one of them, and after
LAYOUTS: dict[str, Layout] = {
    "Health Auto Export": (
        '{"data":{"metrics":[{"data":[',
        lambda at: (
            f'{{"date":"{at:%Y-%m-%d %H:%M:%S %z}","qty":{1 + at.minute / 7:.2f},"source":"Apple Watch"}}'
        ),
        '],"units":"count","name":"step_count"}]}}',
    ),
    "HC Webhook": (
        '{"timestamp":"2026-01-01T00:00:00Z","app_version":"1.0.0","steps":[',
        lambda at: (
            f'{{"count":{1 + at.minute % 9},"start_time":"{at.isoformat()}",'
            f'"end_time":"{(at + MINUTE).isoformat()}"}}'
        ),
        "]}",
    ),
}


def run() -> Iterator[Figure]:
    for source, layout in LAYOUTS.items():
        for way, size in SIZES.items():
            with empty_practice() as practice:
                days = write(path := practice.folder / "steps.json", layout, size)
                cost = cost_by(practice, way, path, "steps", days, "ann")
            case = f"{source}, {size // 10**6} MB, by {way}"
            yield Figure(case, str(cost), f"under {MEGABYTES} MB", cost.megabytes < MEGABYTES)


def write(path: Path, layout: Layout, size: int) -> int:
    """From noon to noon, so that it has the same dates in any zone near UTC. Returns how many."""
    head, minute, tail = layout
    last = datetime.combine(datetime.now(UTC).date() - timedelta(2), time(12), UTC)
    days = (size - len(head + tail)) // (1440 * (len(minute(last)) + 1))
    first = last - timedelta(days)
    with path.open("w") as file:
        file.write(head + minute(first))
        file.writelines("," + minute(first + number * MINUTE) for number in range(1, 1440 * days))
        file.write(tail)
    return days + 1
