from devices.models import connections, entries, home, measures, roster, sleep_schedules  # noqa: F401
from devices.models.days import Day, Event, Exclusion, Import, Ledger, Minutes

__all__ = ["Day", "Event", "Exclusion", "Import", "Ledger", "Minutes"]
