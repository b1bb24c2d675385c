"""A throwaway practice, driven through the commands that users run."""

import io
import json
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import psycopg

from benchmarks.cost import Cost, cost_of

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


@dataclass(frozen=True)
class Practice:
    folder: Path
    servers: dict[str, str] = field(default_factory=dict)  # DATABASE_URL and REDIS_URL

    @property
    def environment(self) -> dict[str, str]:
        # A benchmark must never write to the database of a real practice.
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL")
        }
        own = {"DJANGO_SETTINGS_MODULE": "cairn.settings", "PYTHONPATH": str(MANAGE.parent)}
        return inherited | own | self.servers | {"CAIRN_DATA_DIR": str(self.folder / "data")}

    def command(self, *words: str | Path) -> list[str]:
        return [sys.executable, str(MANAGE), *map(str, words)]

    def run(self, *words: str | Path) -> str:
        done = subprocess.run(self.command(*words), env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    def export(self, what: str) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.run("export_data", what)))

    def cost(self, *words: str | Path) -> Cost:
        """Of a command, from the start of its process."""
        line = [str(word) for word in (MANAGE, *words)]
        return self.measure("django.core.management:execute_from_command_line", line)[1]

    def call(self, function: str, *arguments: Any) -> Any:
        """Run `module:function` in a process of this practice. Its arguments and result are JSON."""
        return self.measure(function, *arguments)[0]

    def measure(self, function: str, *arguments: Any) -> tuple[Any, Cost]:
        report = self.folder / f"{uuid.uuid4()}.json"
        command = [sys.executable, "-m", "benchmarks.inside", str(report), function, json.dumps(arguments)]
        cost, told = cost_of(command, self.environment), json.loads(report.read_text())
        return told["result"], cost._replace(queries=told["queries"])

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Run `serve`, and give its address."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = self.command("serve", f"--port={port}")
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                if not (server.stdout and "Cairn is at" in server.stdout.readline()):
                    raise RuntimeError("Cairn did not start.")
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()


@contextmanager
def empty_practice(*, on_servers: bool = False) -> Iterator[Practice]:
    """The default set-up, or else one on the PostgreSQL and Redis that the tests use."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        practice = Practice(folder, stack.enter_context(_servers()) if on_servers else {})
        practice.run("migrate")
        yield practice


@contextmanager
def _servers() -> Iterator[dict[str, str]]:
    postgres, redis = os.environ.get("CAIRN_TEST_POSTGRES_URL"), os.environ.get("CAIRN_TEST_REDIS_URL")
    if not (postgres and redis):
        raise SystemExit(
            "This benchmark needs servers: set CAIRN_TEST_POSTGRES_URL and CAIRN_TEST_REDIS_URL."
        )
    name = f"cairn_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": f"{postgres}/{name}", "REDIS_URL": f"{redis}/15"}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
