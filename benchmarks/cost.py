"""What a piece of work costs, and how that grows with its size."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.figures import Figure

GROWTH = 12  # the most that ten times the input may cost
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak
    queries: int | None = None

    def __str__(self) -> str:
        queries = "" if self.queries is None else f", {self.queries:,} queries"
        spent = f"{_time(self.seconds)} ({_time(self.cpu_seconds)} of CPU)"
        return f"{spent}, {self.megabytes:.{0 if self.megabytes >= 10 else 1}f} MB{queries}"


def cost_of(command: Sequence[str], environment: Mapping[str, str]) -> Cost:
    # A child's peak memory starts from its parent's, so a small process has to start it.
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *command], env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, cpu_seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)


def growth(case: str, usual: Cost, tenfold: Cost) -> Figure:
    times = tenfold.seconds / usual.seconds
    measured = f"{usual}; at ten times that {tenfold}; {times:.1f}× the time"
    return Figure(case, measured, f"at most {GROWTH}×", times <= GROWTH)


def _time(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"
