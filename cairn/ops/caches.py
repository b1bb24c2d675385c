from collections.abc import Callable
from typing import Any

from django.core.cache.backends.db import DatabaseCache
from django.db import OperationalError, connection, transaction


class Table(DatabaseCache):
    """Django's hides a locked database or a full disk, which allauth then takes for too many tries."""

    def _base_set(self, *args: Any, **kwargs: Any) -> bool:
        hidden: list[OperationalError] = []

        def watched(execute: Callable[..., Any], *statement: Any) -> Any:
            try:
                return execute(*statement)
            except OperationalError as error:
                hidden.append(error)
                raise

        with transaction.atomic(), connection.execute_wrapper(watched):
            stored: bool = super()._base_set(*args, **kwargs)  # type: ignore[misc]
            if hidden:
                raise hidden[0]
        return stored
