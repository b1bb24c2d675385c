"""Run several programs as one: restart any that dies, and end them all together.

Each is forked from this process, so that they share the memory of all that it has imported.
"""

import gc
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

logger = logging.getLogger(__name__)

GRACE_SECONDS = 8  # work that is cut short after this is taken up again at the next start
RESTART_SECONDS = 1
FROM_THE_TERMINAL = (signal.SIGINT, signal.SIGHUP)  # these reach every process, but are for this one
STOPS = (*FROM_THE_TERMINAL, signal.SIGTERM)

_lifeline = -1  # a pipe that only the supervisor could write to, so it ends when the supervisor does


def supervise(programs: Mapping[str, Callable[[], object]], started: Callable[[], None]) -> None:
    global _lifeline
    _lifeline, held = os.pipe()
    stops: list[int] = []
    for number in STOPS:
        signal.signal(number, lambda number, _: stops.append(number))
    gc.freeze()  # or a child's collector would touch, and so copy, what they share

    def start(name: str) -> int:
        sys.stdout.flush()
        signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
        if not (pid := os.fork()):
            os.close(held)
            _become(name, programs[name])
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
        return pid

    running: dict[str, int] = {}
    try:
        for name in programs:
            running[name] = start(name)
        started()
        while not stops:
            for name, pid in running.items():
                if (status := _status(pid)) is not None:
                    if status:
                        logger.warning("The %s stopped with status %s. Restarting it.", name, status)
                    running[name] = start(name)
            time.sleep(RESTART_SECONDS)
    finally:
        _stop(list(running.values()))


def end_with_supervisor() -> None:
    """However it ends, even by `kill -9`. A child's own children call this too."""
    end_with_pipe(_lifeline)


def end_with_pipe(pipe: int) -> None:
    """End this process once the one that holds the pipe's other end has gone."""

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _become(name: str, program: Callable[[], object]) -> NoReturn:
    status = 1
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)  # Celery's banners and farewells; the log is on standard error
        with suppress(OSError):
            Path("/proc/self/comm").write_text(name)  # for `top`
        end_with_supervisor()
        program()
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)  # never back into the supervisor's code, and without waiting for any thread


def _status(pid: int) -> int | None:
    ended, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if ended else None


def _stop(pids: list[int]) -> None:
    for pid in pids:
        os.kill(pid, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    while (pids := [pid for pid in pids if _status(pid) is None]) and time.monotonic() < deadline:
        time.sleep(0.05)
    for pid in pids:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
