import resource
import socket
import time
from contextlib import suppress
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

GROWN = 1.5  # times its first size
BUSY_SECONDS, QUIET_SECONDS = 0.5, 60  # of CPU, in this long
SECONDS_A_CONNECTION = 0.0002


class WebWorker(ThreadWorker):  # type: ignore[misc]
    """gunicorn's waits two seconds for each sender to hang up, in the one thread that accepts requests.

    Uploads that were refused, and had stalled, would then stop every page. Here their own threads wait.
    """

    def accept(self, listener: Any) -> None:
        """A connection stays with the worker that takes it, so the one that has fewer gets there first."""
        time.sleep(min(self.nr_conns, 40) * SECONDS_A_CONNECTION)
        super().accept(listener)

    def handle(self, conn: Any) -> Any:
        if not (stays_open := super().handle(conn)):
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)  # so that gunicorn's own wait ends at once
        return stays_open

    def run(self) -> None:
        self._size, self._cpu, self._busy_at = _peak(), time.process_time(), time.monotonic()
        super().run()

    def notify(self) -> None:
        """Called each second. Python keeps the memory of a busy hour, and a fresh worker gives it back."""
        super().notify()
        if time.process_time() - self._cpu > BUSY_SECONDS:
            self._cpu, self._busy_at = time.process_time(), time.monotonic()
        quiet = time.monotonic() - self._busy_at > QUIET_SECONDS
        if quiet and self.nr_conns == len(self.keepalived_conns) and _peak() > GROWN * self._size:
            self.alive = False  # no request is under way


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
