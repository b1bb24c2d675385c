"""Share work out among fresh processes. They import this before Django is set up, so it imports no model."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

import django

T = TypeVar("T")
AT_A_TIME = 20  # members
WORTH_A_PROCESS = 100  # members; fewer are mined in the time that one takes to start


def spread(attempt: Callable[[T], bool], members: Sequence[T], processes: int) -> list[bool]:
    """Raises BrokenExecutor if one of the processes dies."""
    if (processes := min(processes, len(members) // WORTH_A_PROCESS)) < 2:
        return list(map(attempt, members))
    with ProcessPoolExecutor(processes, get_context("spawn"), _begin) as pool:
        return list(pool.map(attempt, members, chunksize=AT_A_TIME))


def _begin() -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    django.setup()


def _end_with_parent() -> None:
    """If it is killed, a pool's processes would otherwise wait for more work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
