import os
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connections

from accounts.services.invitations import invite_first_lead
from cairn.ops.supervisor import supervise

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Run the web server, the workers and the scheduler on loopback, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=int(os.environ.get("CAIRN_PORT", 8000)))

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot serve on port {port}: {error}. Choose another with --port.") from None
        call_command("migrate", verbosity=0)
        address = settings.PUBLIC_URL if os.environ.get("CAIRN_PUBLIC_URL") else f"http://{HOST}:{port}"
        first_lead = invite_first_lead()
        connections.close_all()

        def announce() -> None:
            _wait_for(port)
            self.stdout.write(
                f"Cairn is at {address}, with its data in {settings.DATA_DIR}. Ctrl-C stops it."
            )
            if first_lead:
                self.stdout.write(f"Create the lead's account with this one-time link: {address}{first_lead}")
            self.stdout.flush()

        supervise(_programs(port), os.environ | _inherited(port), announce)


def _programs(port: int) -> dict[str, list[str]]:
    celery = [sys.executable, "-m", "celery", "--quiet", "--app=cairn.celery"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    gunicorn = [
        sys.executable,
        "-m",
        "gunicorn",
        "cairn.wsgi",
        f"--bind={HOST}:{port}",
        "--log-level=warning",
        "--keep-alive=130",  # longer than a proxy's, or a request can meet a connection as it is closed
    ]
    return {
        "web server": [*gunicorn, "--preload", "--workers=2", "--threads=8", "--graceful-timeout=2"],
        # Mining gives way to pages, but not so far that it would dawdle while it holds SQLite's write lock.
        "worker": ["nice", "-n", "5", *worker, "--queues=celery", "--concurrency=2", "--hostname=work@%h"],
        # On its own, so that a long import never holds up an email.
        "delivery worker": [*worker, "--queues=deliveries", "--pool=solo", "--hostname=deliveries@%h"],
        "bedroom worker": [
            *worker,
            "--queues=bedrooms",
            "--pool=threads",
            "--concurrency=4",
            "--hostname=bedrooms@%h",
        ],
        "scheduler": [*celery, "beat"],
    }


def _inherited(port: int) -> dict[str, str]:
    return {
        "CAIRN_PORT": str(port),
        "CAIRN_DATA_DIR": str(settings.DATA_DIR),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")])),
        "CELERY_SKIP_CHECKS": "1",  # this command has run them, and they load every page
        "PYTHONSAFEPATH": "1",  # a stray `accounts.py` in the current folder must not be imported
    }


def _wait_for(port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            return
        time.sleep(0.1)
    raise CommandError("The web server did not start. Its messages are above.")
