"""A large practice's first night on PostgreSQL and Redis, with real workers and beat. It needs Linux."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.cost import GROWTH
from benchmarks.figures import Figure
from benchmarks.practice import Practice, empty_practice
from benchmarks.speed.pages import walk_large

MEMBERS, DAYS, MINUTES, MEGABYTES = 10_000, 365, 10, 1000
CELERY = [sys.executable, "-m", "celery", "--quiet", "--app=cairn.celery"]
WORKER = ["worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]


def run() -> Iterator[Figure]:
    tenth = {}
    for workers in (1, 2):
        with empty_practice(on_servers=True) as practice:
            tenth[workers], megabytes, found = _night(practice, MEMBERS // 10, workers)
        case = f"{MEMBERS // 10:,} members, {('one worker', 'two workers')[workers - 1]}"
        yield Figure(case, f"{tenth[workers]:.0f} s, {megabytes:.0f} MB, {found:,} findings")
    yield Figure("two workers against one", f"{tenth[1] / tenth[2]:.2f}× as fast")
    with empty_practice(on_servers=True) as practice:
        seconds, megabytes, found = _night(practice, MEMBERS, 2)
        yield Figure(
            f"{MEMBERS:,} members, two workers",
            f"{seconds:.0f} s, {megabytes:.0f} MB in the larger worker, {found:,} findings",
            f"{MINUTES} min, under {MEGABYTES} MB",
            seconds <= 60 * MINUTES and megabytes < MEGABYTES,
        )
        times = seconds / tenth[2]
        yield Figure("ten times the members", f"{times:.1f}× the time", f"at most {GROWTH}×", times <= GROWTH)
        yield from walk_large(practice)


def _night(practice: Practice, members: int, workers: int) -> tuple[float, float, int]:
    """Seconds until every member is judged against the practice's prior, a worker's peak MB, and findings."""
    practice.call("benchmarks.population:populate", members, DAYS)
    with ExitStack() as stack:
        start = time.perf_counter()
        commands = [[*CELERY, *WORKER, f"--hostname=worker{number}"] for number in range(workers)]
        processes = []
        for command in (*commands, [*CELERY, "beat"]):
            process = subprocess.Popen(command, env=practice.environment, cwd=practice.folder)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        found = practice.call("benchmarks.speed.scale_night:await_findings")
        return time.perf_counter() - start, max(_peak(process.pid) for process in processes[:workers]), found


def _peak(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6
