from collections.abc import Callable, Iterable
from typing import Any

from django.core.cache.backends.db import DatabaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.db import OperationalError, connection, transaction

from accounts.storage_faults import is_full, skipped_if_full

# With no room in the table, each process counts the tries at signing in for itself.
_memory = LocMemCache("no room", {"KEY_FUNCTION": lambda key, *_: key, "OPTIONS": {"MAX_ENTRIES": 10_000}})
OF_SIGNING_IN = ":allauth"


class TableCache(DatabaseCache):
    """Django's hides a locked database or a full disk, which allauth then takes for too many tries."""

    def get_many(self, keys: Iterable[str], version: int | None = None) -> dict[str, Any]:
        stored_as = {key: self.make_key(key, version) for key in keys}
        held = _memory.get_many(stored_as.values())
        newer = {key: held[name] for key, name in stored_as.items() if name in held}
        return super().get_many(list(stored_as), version) | newer

    def _base_set(self, mode: str, key: str, value: Any, timeout: Any) -> bool:
        if mode == "add" and _memory.has_key(key):
            return False
        try:
            stored = self._set_in_table(mode, key, value, timeout)
        except OperationalError as error:
            if not (is_full(error) and OF_SIGNING_IN in key):
                raise
            if mode == "add":
                return bool(_memory.add(key, value, timeout))
            _memory.set(key, value, timeout)
            return True
        _memory.delete(key)
        return stored

    def _base_delete_many(self, keys: list[str]) -> bool:
        """A read does this too, to what has expired."""
        deleted = any([_memory.delete(key) for key in keys])  # noqa: C419  (each, not up to the first)
        with skipped_if_full("the end of an entry in the cache"):
            deleted |= super()._base_delete_many(keys)  # type: ignore[misc]
        return bool(deleted)

    def _set_in_table(self, *entry: Any) -> bool:
        hidden: list[OperationalError] = []

        def watched(execute: Callable[..., Any], *statement: Any) -> Any:
            try:
                return execute(*statement)
            except OperationalError as error:
                hidden.append(error)
                raise

        with transaction.atomic(), connection.execute_wrapper(watched):
            stored: bool = super()._base_set(*entry)  # type: ignore[misc]
            if hidden:
                raise hidden[0]
        return stored
