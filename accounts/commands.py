from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from accounts.models import Member
from accounts.refusal import Refused


class PracticeCommand(BaseCommand):
    """A command that fails with the cause, not a traceback, when a service refuses."""

    requires_system_checks: list[str] = []  # they load every page, which doubles the time to start

    def execute(self, *args: Any, **options: Any) -> Any:
        if Member._meta.db_table not in connection.introspection.table_names():
            raise CommandError("The database is not set up. Run the `migrate` command first.")
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except MemoryError:
            raise CommandError("The machine ran out of memory. Free some, and run this again.") from None
        except DatabaseError:
            executor = MigrationExecutor(connection)  # asked only now, since it is slow
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                raise CommandError("The database is an older version's. Run `migrate` first.") from None
            raise
