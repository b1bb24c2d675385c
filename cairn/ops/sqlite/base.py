"""Django's SQLite backend, remembering two things that it works out again for every query and row."""

import sqlite3
from functools import lru_cache
from typing import Any

from django.db.backends.sqlite3 import base

sqlite3.register_converter("date", lru_cache(maxsize=2048)(sqlite3.converters["DATE"]))


class Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        if param_names is None and query.startswith(("SELECT", "WITH")):  # a bulk write can be very long
            return _with_question_marks(query)
        return super().convert_query(query, param_names=param_names)


@lru_cache(maxsize=256)
def _with_question_marks(query: str) -> str:
    return base.FORMAT_QMARK_REGEX.sub("?", query).replace("%%", "%")


class DatabaseWrapper(base.DatabaseWrapper):
    def create_cursor(self, name: Any = None) -> Any:
        return self.connection.cursor(factory=Cursor)
