"""The way from a file to its days, with no database."""

from pathlib import Path
from zoneinfo import ZoneInfo

from devices.merging import merge
from devices.metrics import DISTANCES, Combine, is_tag, metric
from devices.reading.harvest import harvest
from devices.reading.report import Answers, Report
from devices.reading.source import Context
from devices.sources import SOURCES


def days_from(path, timezone="Europe/Berlin", *, report=None, answers=None, member=""):
    """Each date's values. Pass a Report to see what was skipped. Holds each source to what it declares."""
    context = Context(ZoneInfo(str(timezone)), report or Report(), answers or Answers())
    records = harvest([Path(path)], context)[member]
    days = merge(records, order={})
    for name, source in {pair for day in days.values() for pair in day.sources.items()}:
        derived = is_tag(name) or name in DISTANCES or metric(name).combine is Combine.DERIVED
        assert derived or name in SOURCES[source].metrics, f"{source} does not declare {name}"
    return {day: merged.values for day, merged in days.items()}
