"""A broker in a folder. No task takes an argument, so a ring is only a name: `<task>@<queue>`.

Each is a link to one empty file. It takes no room on the disk, cannot be read half written, and ringing twice
is the same as ringing once. Within `serve`, it is only a mark in the memory that its processes share.
"""

import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual

from cairn.ops import shared_memory


class Channel(virtual.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._folder = Path(connection.client.transport_options["folder"])
        self._bell = self._folder / "bell"
        self._taken: dict[str, float] = {}

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        if shared_memory.put(ring := f"{message['headers']['task']}@{queue}", 1):
            return
        if not self._bell.exists():
            self._bell.touch(0o600)
        with suppress(FileExistsError):
            (self._folder / ring).hardlink_to(self._bell)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        files = os.listdir(self._folder)  # noqa: PTH208
        rings = [name for name in (*files, *shared_memory.held()) if name.endswith(f"@{queue}")]
        for name in sorted(rings, key=lambda name: self._taken.get(name, 0)):  # so that none starves another
            with suppress(FileNotFoundError):  # another worker was first
                shared_memory.put(name, 0)
                if name in files:
                    (self._folder / name).unlink()
                self._taken[name] = time.monotonic()
                return _message(name.partition("@")[0], queue)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"


def _message(task: str, queue: str) -> dict[str, Any]:
    """In version 2 of Celery's protocol."""
    name = str(uuid.uuid4())
    return {
        "body": "[[], {}, {}]",
        "content-type": "application/json",
        "content-encoding": "utf-8",
        "headers": {"task": task, "id": name},
        "properties": {"delivery_tag": name, "delivery_info": {"exchange": "", "routing_key": queue}},
    }
