"""Rows out of one database and into another, a few at a time and exactly as they are."""

import json
from base64 import b64encode
from collections.abc import Iterable
from itertools import islice
from typing import IO, Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from devices import bulk

ModelClass = type[models.Model]
AT_ONCE = 200  # rows; the largest, a member's summary, is some tens of kilobytes
# `migrate` fills the first two. People sign in again, and so send no form that they have sent before.
LEFT_OUT = ("auth", "contenttypes", "sessions", "cairn")


def tables_after(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> dict[str, ModelClass]:
    """The tables as these migrations leave them, which may be older than this code's."""
    found = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {table._meta.db_table: table for table in found if table._meta.app_label not in LEFT_OUT}


def columns(table: ModelClass) -> list[str]:
    return [str(field.column) for field in _fields(table)]


def dump(table: ModelClass, file: IO[bytes]) -> None:
    # JSON goes as its text, which is quicker and keeps JSON's null apart from SQL's.
    cells = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in _fields(table)
    ]
    for row in table._base_manager.order_by("pk").values_list(*cells).iterator(AT_ONCE):
        file.write(json.dumps(row, default=_as_text).encode() + b"\n")


def load(table: ModelClass, file: IO[bytes]) -> None:
    """Not through the models, which would stamp each `auto_now` field with today."""
    fields, names = _fields(table), columns(table)
    while rows := [json.loads(line) for line in islice(file, AT_ONCE)]:
        bulk.insert(table, names, [list(map(_as_stored, fields, row)) for row in rows])


def last_id(table: ModelClass) -> int | None:
    """The last one given out. It can be above every row's, and links and imports still name deleted ids."""
    if not (key := table._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        else:
            sequence = "pg_get_serial_sequence(%s, %s)::regclass"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", [table._meta.db_table, key.column])
        last: int | None = cursor.fetchone()[0]
    return last


def set_last_id(table: ModelClass, last: int) -> None:
    name = table._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, table._meta.pk.column, last]
            )


def _fields(table: ModelClass) -> list["models.Field[Any, Any]"]:
    return sorted(table._meta.local_concrete_fields, key=lambda field: field.attname)


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _as_stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    if not isinstance(value, str) or isinstance(field, models.JSONField | models.TextField):
        return value
    return field.get_db_prep_save(field.to_python(value), connection)
