"""Run several programs as one: restart any that dies, and stop them all together."""

import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence

GRACE_SECONDS = 8  # work that is cut short after this is taken up again at the next start
RESTART_SECONDS = 1


def supervise(
    programs: Mapping[str, Sequence[str]], environment: Mapping[str, str], started: Callable[[], None]
) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    def start(name: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(programs[name], env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr)

    running: dict[str, subprocess.Popen[bytes]] = {}
    try:
        for name in programs:
            running[name] = start(name)
        started()
        while not stopping.wait(RESTART_SECONDS):
            for name, process in running.items():
                if process.poll() is not None:
                    print(
                        f"The {name} stopped with status {process.returncode}. Restarting it.",
                        file=sys.stderr,
                    )
                    running[name] = start(name)
    finally:
        _stop(list(running.values()))


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        try:
            process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
