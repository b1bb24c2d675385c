import socket
from contextlib import suppress
from typing import Any

from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker


class WebWorker(ThreadWorker):  # type: ignore[misc]
    """gunicorn's waits two seconds for each sender to hang up, in the one thread that accepts requests.

    Uploads that were refused, and had stalled, would then stop every page. Here their own threads wait.
    """

    def handle(self, conn: Any) -> Any:
        if not (stays_open := super().handle(conn)):
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)  # so that gunicorn's own wait ends at once
        return stays_open
