"""What the demo's practice costs while nobody uses it. It reads Linux's /proc."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice

SETTLE_SECONDS = 420  # the missed night is made up after five minutes, and grown workers then make way
SECONDS = 600  # in which all but the rarest sweeps run
TICKS = 100  # of /proc, in a second


def run() -> Iterator[Figure]:
    with empty_practice() as practice:
        practice.run("demo")
        with practice.serving():
            time.sleep(SETTLE_SECONDS)
            yield from watch(practice, SECONDS)


def watch(practice: Practice, seconds: float) -> Iterator[Figure]:
    ticks, written, _ = _used(practice)
    time.sleep(seconds)
    ticks_after, written_after, memory = _used(practice)
    cpu, daily = 100 * (ticks_after - ticks) / TICKS / seconds, (written_after - written) * 86400 / seconds
    yield Figure("proportional memory", f"{memory / 1e6:.0f} MB", "350 MB", memory <= 350e6)
    yield Figure("CPU", f"{cpu:.2f}% of a core", "1%", cpu <= 1)
    yield Figure("disk writes", f"{daily / 1e6:.0f} MB a day", "100 MB", daily <= 100e6)


def _used(practice: Practice) -> tuple[int, int, int]:
    """CPU ticks, bytes written and bytes of memory. The first two count children that have ended."""
    ticks = written = memory = 0
    for process in _holding(practice.folder / "data" / "lock"):
        ticks += sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
        written += _number(process / "io", "write_bytes")
        memory += 1024 * _number(process / "smaps_rollup", "Pss")
    return ticks, written, memory


def _holding(lock: Path) -> Iterator[Path]:
    """Every process of `serve` has the folder's lock open."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if any(file.readlink() == lock.resolve() for file in (process / "fd").iterdir()):
                yield process


def _number(file: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s+(\d+)", file.read_text(), re.MULTILINE)[0])
