"""Calls one function inside a throwaway practice, and writes down its result and its count of queries."""

import json
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django
from django.db import connection


def main(report: str, function: str, arguments: str) -> None:
    queries = 0

    def count(execute: Callable[..., Any], *query: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*query)

    django.setup()
    with connection.execute_wrapper(count):
        result = pkgutil.resolve_name(function)(*json.loads(arguments))
    Path(report).write_text(json.dumps({"result": result, "queries": queries}))


if __name__ == "__main__":
    main(*sys.argv[1:])
