"""Celery's filesystem transport, made safe to read while another process writes."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        # The stock channel writes in place, and a worker that reads half a message dies.
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4()}.part"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
