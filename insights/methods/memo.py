"""Results kept under a digest of everything that went into them, so that none can be out of date."""

from collections.abc import Callable, Mapping
from hashlib import blake2b


def digest(*parts: bytes) -> bytes:
    return blake2b(b"".join(len(part).to_bytes(4, "big") + part for part in parts), digest_size=16).digest()


class Memo:
    def __init__(self, known: Mapping[bytes, bytes] = {}) -> None:
        self.known = known
        self.used: dict[bytes, bytes] = {}

    def recall(self, key: bytes, work: Callable[[], bytes]) -> bytes:
        if key not in self.used:
            self.used[key] = self.known[key] if key in self.known else work()
        return self.used[key]
