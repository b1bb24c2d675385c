"""Each folder of `faults` holds made-up files in a layout that was once misread, and the right values.

`expect.json` has the member's time zone, the fault, and values of `export_data days`, with null for unknown.
It may add `options` for `import_data`. Files named `push*` or `payload*` are pushed in order, by the
phone app that the folder's name starts with.
"""

import csv
import io
import json
from pathlib import Path

import pytest
from django.core.management import call_command

from accounts.models import Member
from tests.devices.connections.phones import ANDROID, IPHONE, Phone
from tests.practice import join

FAULTS = Path(__file__).parent / "faults"
APPS = {"hae": IPHONE, "hc": ANDROID}


def bring_in(folder, member, options):
    paths = sorted(path for path in folder.iterdir() if path.name != "expect.json")
    pushes = [path for path in paths if path.name.startswith(("push", "payload"))]
    for path in pushes:
        Phone(member, APPS[folder.name.partition("-")[0]]).send(path.read_bytes())
    if files := [path for path in paths if path not in pushes]:
        call_command("import_data", "--member", member.handle, *options, *files)


def is_near(found, expected, tolerance):
    if not found or expected is None:
        return not found and expected is None
    if isinstance(expected, str):
        first, second = (int(clock[:2]) * 60 + int(clock[3:5]) for clock in (found, expected))
        return abs((first - second + 720) % 1440 - 720) <= tolerance
    return abs(float(found) - expected) <= tolerance


@pytest.mark.parametrize("name", sorted(path.parent.name for path in FAULTS.glob("*/expect.json")))
def test_a_file_that_was_once_misread_gives_the_right_days(db, time_machine, capsys, name):
    time_machine.move_to("2026-12-01 12:00 +0000")
    fault = json.loads((FAULTS / name / "expect.json").read_text())
    member = join("Mia", None)
    Member.objects.filter(pk=member.pk).update(timezone=fault["timezone"])
    member.refresh_from_db()
    bring_in(FAULTS / name, member, fault.get("options", []))
    capsys.readouterr()
    call_command("export_data", "days")
    days = {row["date"]: row for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}
    found = [(spot, days.get(spot["date"], {}).get(spot["metric"])) for spot in fault["expect"]]
    assert [(spot, got) for spot, got in found if not is_near(got, spot["value"], spot["tolerance"])] == []
