"""Insert rows without building a model for each, which costs ten times as much as the database does."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, models

from accounts.reads.memory import forget_table

T = TypeVar("T")
BATCH = 900  # short enough for one SQLite statement, and for pages not to wait on the write lock


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    forget_table(model._meta.db_table)  # nothing watches a COPY
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
