"""The programs that `serve` runs."""

import os
import resource
import signal
import time
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import task_postrun
from gunicorn.app.base import BaseApplication

from cairn.celery import app
from cairn.ops.supervisor import end_with_supervisor
from cairn.ops.web_worker import WebWorker
from cairn.wsgi import application

THREADS = 500  # made as needed. Most only wait for a slow sender: see `cairn.ops.turns`.
FINISH_SECONDS = 2  # for the requests that are under way at a stop
GROWN = 1.25  # times a worker's first size
BUSY_SECONDS, QUIET_SECONDS = 0.2, 60
MEMORY = Path("/dev/shm")


def programs(address: str) -> dict[str, Callable[[], object]]:
    """This imports all that they need, once for them all."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # `serve` has run them
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root, with options that `serve` lacks
    app.loader.import_default_modules()
    for name in ("apps.worker", "apps.beat", "worker.consumer", "worker.components", "worker.strategy"):
        import_module(f"celery.{name}")
    return {
        "web server": lambda: WebServer(address).run(),
        # Mining gives way to pages, but not so far that it would dawdle while it holds SQLite's write lock.
        "worker 1": partial(_work, "celery", nice=15),
        "worker 2": partial(_work, "celery", nice=15),
        # On its own, so that a long import never holds up an email.
        "delivery worker": partial(_work, "deliveries"),
        "bedroom worker": partial(_work, "bedrooms", threads=4),
        "scheduler": lambda: app.Beat(quiet=True).run(),
    }


def _work(queue: str, *, nice: int = 0, threads: int = 1) -> None:
    os.nice(nice)
    if threads == 1:
        _make_way_once_grown()
    app.Worker(
        queues=[queue],
        hostname=f"{queue}-{os.getpid()}@localhost",
        pool_cls="threads" if threads > 1 else "solo",
        concurrency=threads,
        prefetch_multiplier=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _make_way_once_grown() -> None:
    """Python keeps the memory of an import or a night's mining. A fresh worker gives it back."""
    peak = partial(resource.getrusage, resource.RUSAGE_SELF)
    size, cpu, busy_at = peak().ru_maxrss, time.process_time(), time.monotonic()

    def task_ends(**_: Any) -> None:
        nonlocal cpu, busy_at
        if time.process_time() - cpu > BUSY_SECONDS:
            busy_at = time.monotonic()
        elif peak().ru_maxrss > GROWN * size and time.monotonic() - busy_at > QUIET_SECONDS:
            signal.raise_signal(signal.SIGTERM)
        cpu = time.process_time()

    task_postrun.connect(task_ends, weak=False)


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str) -> None:
        self.address = address
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.address,
            "workers": 2,
            "worker_class": WebWorker,
            "threads": THREADS,
            "loglevel": "warning",
            "keepalive": 130,  # longer than a proxy's, or a request can meet a connection as it is closed
            "graceful_timeout": 3 * FINISH_SECONDS,
            "control_socket_disable": True,
            "worker_tmp_dir": str(MEMORY) if os.access(MEMORY, os.W_OK) else None,  # touched each second
            "post_fork": _worker_begins,
            "worker_exit": _worker_ends,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        return application


def _worker_begins(server: Any, worker: Any) -> None:
    end_with_supervisor()
    worker.cfg.set("graceful_timeout", FINISH_SECONDS)  # so that it is gone before gunicorn would kill it


def _worker_ends(server: Any, worker: Any) -> None:
    """Python would wait for the threads of stalled uploads."""
    if worker.pid == os.getpid() and not worker.alive:
        os._exit(0)
