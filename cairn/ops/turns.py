"""A few requests run at once, and one that is waiting for its sender is not among them.

The web server has hundreds of threads, so that stalled uploads cannot take them all. A turn is one of a
few connections to the database, so those threads neither crowd the processor nor use up PostgreSQL's.
"""

import io
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from queue import LifoQueue
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.signals import request_finished
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

AT_ONCE = 8  # in each web process
BRISK_SECONDS = 0.15  # then a request counts as slow, and the next begins beside it
SMALL_BYTES = 64 * 1024  # a body of this size is read before its request takes a turn
STALLED_SECONDS = 120  # then a sender who has sent nothing is cut off


class Pacer:
    """Lets requests begin in order, each once the one before has finished or has proved slow.

    Threads that run together hand Python's lock over at every row that they read. So one that holds SQLite's
    write lock would hold it many times as long, and every other writer would wait.
    """

    def __init__(self) -> None:
        self._queue, self._latest, self._brisk_until = threading.Lock(), threading.Event(), 0.0
        self._saves, self._pages = threading.Lock(), threading.Lock()

    @contextmanager
    def paced(self, *, is_save: bool) -> Iterator[None]:
        """Saves have a short line of their own, since the page that follows one must queue as well."""
        with self._saves if is_save else self._pages, self._queue:
            self._latest.wait(max(self._brisk_until - time.monotonic(), 0))
            self._latest = finished = threading.Event()
            self._brisk_until = time.monotonic() + BRISK_SECONDS
        try:
            yield
        finally:
            finished.set()


class TakingTurns:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._free: LifoQueue[BaseDatabaseWrapper] = LifoQueue()
        self._thread, self._pacer = threading.local(), Pacer()
        for _ in range(AT_ONCE):
            turn = connections.create_connection(DEFAULT_DB_ALIAS)  # it connects on first use
            turn.inc_thread_sharing()
            self._free.put(turn)
        request_finished.connect(self._give_back)  # once the answer has been sent

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if sender := environ.get("gunicorn.socket"):
            sender.settimeout(STALLED_SECONDS)
        body, length = environ["wsgi.input"], environ.get("CONTENT_LENGTH", "")
        is_here = length in ("", "0") and "HTTP_TRANSFER_ENCODING" not in environ
        if length.isdecimal() and int(length) <= SMALL_BYTES:
            try:
                environ["wsgi.input"] = io.BytesIO(body.read(int(length)))
                is_here = True
            except OSError:
                start_response("408 Request Timeout", [("Content-Length", "0")])
                return []
        else:
            environ["wsgi.input"] = _Body(body, self._out_of_turn)
        with self._pacer.paced(is_save=environ["REQUEST_METHOD"] == "POST") if is_here else nullcontext():
            self._take()
            try:
                return self._application(environ, start_response)
            except BaseException:
                self._give_back()
                raise

    def _take(self) -> None:
        self._thread.turn = connections[DEFAULT_DB_ALIAS] = self._free.get()

    def _give_back(self, **_: Any) -> None:
        if turn := vars(self._thread).pop("turn", None):
            del connections[DEFAULT_DB_ALIAS]
            self._free.put(turn)

    def _out_of_turn(self, read: Callable[[int], bytes], size: int) -> bytes:
        if connections[DEFAULT_DB_ALIAS].in_atomic_block:
            return read(size)
        self._give_back()
        try:
            return read(size)
        finally:
            self._take()


class _Body:
    def __init__(self, body: IO[bytes], out_of_turn: Callable[[Callable[[int], bytes], int], bytes]) -> None:
        self._body, self._out_of_turn = body, out_of_turn

    def read(self, size: int = -1) -> bytes:
        return self._out_of_turn(self._body.read, size)

    def readline(self, size: int = -1) -> bytes:
        return self._out_of_turn(self._body.readline, size)
