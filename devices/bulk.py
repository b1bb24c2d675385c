"""Write rows without building a model or a query, which costs ten times as much as the database does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from accounts.reads.memory import forget_table

T = TypeVar("T")
Table = type[models.Model]
Columns = Mapping[str, Any]
BATCH = 900  # short enough for one SQLite statement, and for pages not to wait on the write lock


def insert(model: Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Of many rows, whose values are already as the database takes them."""
    if not rows:
        return
    forget_table(model._meta.db_table)  # nothing watches a COPY
    target = f"{_table(model)} ({_each('{}', columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({_each('%s', columns)})", rows)


def put(model: Table, key: Columns, values: Columns, *, replace: bool) -> bool:
    """Store one row, giving every column. False if its unique `key` was taken and that row stays."""
    row = {**key, **values}
    if_taken = f"UPDATE SET {_each('{0} = excluded.{0}', values)}" if replace else "NOTHING"
    sql = f"INSERT INTO {_table(model)} ({_each('{}', row)}) VALUES ({_each('%s', row)})"
    return bool(_run(f"{sql} ON CONFLICT ({_each('{}', key)}) DO {if_taken}", model, *row.items()))


def update(model: Table, where: Columns, values: Columns) -> int:
    """Returns how many rows had the values of `where`, of which none may be None."""
    sql = f"UPDATE {_table(model)} SET {_each('{} = %s', values)} WHERE {_each('{} = %s', where, ' AND ')}"
    return _run(sql, model, *values.items(), *where.items())


def delete(model: Table, column: str, among: Sequence[Any], **where: Any) -> None:
    """For rows at which no other points."""
    for some in batches(among):
        tests = [_each("{} = %s", [name]) for name in where]
        tests.append(f"{_each('{}', [column])} IN ({', '.join(['%s'] * len(some))})")
        sql = f"DELETE FROM {_table(model)} WHERE {' AND '.join(tests)}"
        _run(sql, model, *where.items(), *((column, each) for each in some))


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))


def _table(model: Table) -> str:
    return f'"{model._meta.db_table}"'


def _each(form: str, columns: Iterable[str], between: str = ", ") -> str:
    return between.join(form.format(f'"{name}"') for name in columns)


def _run(sql: str, model: Table, *values: tuple[str, Any]) -> int:
    database = connections[DEFAULT_DB_ALIAS]
    fields = {field.column: field for field in model._meta.concrete_fields}
    with database.cursor() as cursor:
        cursor.execute(sql, [fields[name].get_db_prep_save(value, database) for name, value in values])
        return int(cursor.rowcount)
