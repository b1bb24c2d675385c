import os
import socket
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connections

from accounts.forgotten import write_record
from accounts.services.invitations import invite_first_lead
from accounts.storage_faults import skipped_if_full
from cairn.celery import OWN_QUEUES, SWEEP_SECONDS
from cairn.ops import health, shared_memory
from cairn.ops.datafolder import UNFINISHED_RESTORE, lock
from cairn.ops.programs import programs
from cairn.ops.supervisor import supervise
from cairn.ops.upkeep import UNDER_WAY
from devices.reading.scratch import clear_abandoned_scratch

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Run the web server, the workers and the scheduler on loopback, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=int(os.environ.get("CAIRN_PORT", 8000)))

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        if not lock(settings.DATA_DIR):
            raise CommandError(
                f"Cairn is already running with its data in {settings.DATA_DIR}. Stop it first."
            )
        if (settings.DATA_DIR / UNFINISHED_RESTORE).exists():
            raise CommandError(
                "A restore was cut short here. Restore again, into a new data folder or database."
            )
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot serve on port {port}: {error}. Choose another with --port.") from None
        call_command("migrate", verbosity=0)
        if not os.environ.get("CAIRN_PUBLIC_URL"):
            settings.PUBLIC_URL = f"http://{HOST}:{port}"
            settings.CSRF_TRUSTED_ORIGINS = [settings.PUBLIC_URL]
        address = settings.PUBLIC_URL
        clear_abandoned_scratch()
        with suppress(Exception):  # a storage may be away; the sweep tries again, and `/health/` tells
            write_record()
        with skipped_if_full("the end of a backup that was cut short"):
            cache.delete(UNDER_WAY)
        first_lead = invite_first_lead()
        to_run = programs(f"{HOST}:{port}")
        rings = [f"{task}@{OWN_QUEUES.get(task, 'celery')}" for task in SWEEP_SECONDS]
        shared_memory.share([*rings, *health.PARTS])
        connections.close_all()  # none may cross a fork

        def announce() -> None:
            _wait_for(port)
            self.stdout.write(
                f"Cairn is at {address}, with its data in {settings.DATA_DIR}. Ctrl-C stops it."
            )
            if first_lead:
                self.stdout.write(f"Create the lead's account with this one-time link: {address}{first_lead}")
            self.stdout.flush()

        supervise(to_run, announce)


def _wait_for(port: int) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            return
        time.sleep(0.1)
    raise CommandError("The web server did not start. Its messages are above.")
