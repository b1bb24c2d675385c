"""Every spot value that comes with the real exports, read from the tables beside them."""

import os
import re
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import pytest

from devices.merging import merge
from devices.metrics import DISTANCES, Combine, Unit, is_tag, metric
from devices.reading.harvest import harvest
from devices.reading.source import Context
from devices.sources import SOURCES
from tests.devices.merging.test_every_night_is_possible import assert_possible
from tests.reference import reference

ROW = re.compile(r"^\| (\w+/\w) \| (\S+) \| (\d{4}-\d\d-\d\d) \| ([\w:]+) \| (\S+) \|", re.MULTILINE)
TOLERANCE = {
    "alcohol_drinks": 0.01,
    "weight_kg": 0.1,
    "hrv_ms": 0.5,
    "bedroom_temp_c": 0.5,
    "bedroom_humidity_pct": 1.5,
}


def spots():
    if not os.environ.get("CAIRN_REFERENCE_DATA"):
        return [("", "UTC", "", "", "")]  # one case, which skips and says why
    rows = [row for page in reference("exports").glob("*.md") for row in ROW.findall(page.read_text())]
    assert rows, "the reference data has no table of spot values"
    page = reference("more_exports", "FORMATS.md").read_text()
    more = ROW.findall(page)
    assert len(more) == len(re.findall(r"\| \d{4}-\d\d-\d\d \|", page)), "a row was passed over"
    return rows + more


@cache
def merged(folder, timezone):
    path = next(path for kept in ("exports", "more_exports") if (path := reference(kept, folder)).exists())
    records = harvest([path], Context(ZoneInfo(timezone)))
    return merge(records[""], order={})


@pytest.mark.parametrize(("folder", "timezone", "day", "name", "expected"), spots())
def test_a_real_export_gives_its_spot_value(folder, timezone, day, name, expected):
    found = merged(folder, timezone).get(date.fromisoformat(day))
    value = found.values.get(name) if found else None
    if expected == "empty":
        assert value is None
    elif metric(name).unit is Unit.CLOCK:
        hours, minutes = map(int, expected.split(":"))
        assert abs((value - hours * 60 - minutes + 720) % 1440 - 720) <= 1
    else:
        allowed = 1 if metric(name).unit is Unit.MINUTES else TOLERANCE.get(name, 0)
        assert value == pytest.approx(float(expected), abs=allowed)


@pytest.mark.parametrize(("folder", "timezone"), sorted({spot[:2] for spot in spots()}))
def test_a_real_export_is_read_by_its_own_source_which_gives_only_what_it_declares(folder, timezone):
    given = {pair for day in merged(folder, timezone).values() for pair in day.sources.items()}
    source = SOURCES[folder.partition("/")[0]]
    assert {name for _, name in given} == {source.name}
    read = {name for name, _ in given if not is_tag(name) and metric(name).combine is not Combine.DERIVED}
    assert read - set(DISTANCES) <= source.metrics


@pytest.mark.parametrize(("folder", "timezone"), sorted({spot[:2] for spot in spots()}))
def test_a_real_export_has_no_impossible_night(folder, timezone):
    for day, found in merged(folder, timezone).items():
        noon = datetime.combine(day, time(12), ZoneInfo(timezone))
        shift = (noon.utcoffset() - (noon + timedelta(1)).utcoffset()).total_seconds() / 60
        assert_possible(found.values, max(shift, 0), lie_in=0)
