"""Every folder here is a source, and declares itself as `SOURCE`."""

import importlib
import pkgutil

from devices.reading.source import Source

OWN = "own"  # the member's own entries and corrections: no file gives them, and they always win
RECALLED = "recalled"  # a night as told at the check-in: it ranks last, so a device that syncs later wins
COACH = "coach"  # a value of the practice's own measure, entered by the coach
SPREADSHEET = "spreadsheet"
MEAL_PHOTOS = "meal_photos"
BY_PEOPLE = {OWN: "Your own entry", RECALLED: "Your check-in", COACH: "Entered by the coach"}

# The spreadsheet is asked last, because it would claim a vendor's table too.
_NAMES = sorted(
    (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg),
    key=lambda name: (name == SPREADSHEET, name),
)
SOURCES: dict[str, Source] = {name: importlib.import_module(f"{__name__}.{name}").SOURCE for name in _NAMES}
# Those that have a file, as they are listed to people.
UPLOADED = sorted((source for source in SOURCES.values() if source.how_to), key=lambda s: s.label.lower())


def source_label(name: str) -> str:
    return SOURCES[name].label if name in SOURCES else BY_PEOPLE[name]
