"""An export ends in the middle of its last day. Its count is shown, but is in no finding or average."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_dates
from devices.merging.offers import CUT_SHORT, TYPED
from devices.metrics import COUNTED, NIGHT_METRICS
from devices.models import Day

if TYPE_CHECKING:
    from devices.selectors import DayRow


def without_half_days(member: Member, rows: Sequence["DayRow"]) -> list["DayRow"]:
    """Takes rows in date order. Merging has noted which counts were cut short."""
    if not any(map(_may_be_cut, rows, [*rows[1:], None])):
        return list(rows)
    notes, whole = dict(_count_notes(member, rows[0].date, rows[-1].date)), []
    for row in rows:
        if why := notes.get(row.date):
            row = row._replace(
                values={n: value for n, value in row.values.items() if why.get(n) != CUT_SHORT}
            )
        if row.values:
            whole.append(row)
    return whole


def _may_be_cut(row: "DayRow", following: "DayRow | None") -> bool:
    """Mostly none may, which saves the query."""
    goes_on = following.values if following and (following.date - row.date).days == 1 else {}
    return any(
        row.sources[name] not in (*TYPED, *map(row.sources.get, NIGHT_METRICS))
        for name in COUNTED
        if name in row.values and name not in goes_on
    )


@read_dates
def _count_notes(member: Member, first: date, last: date) -> QuerySet[Day, tuple[date, Any]]:
    days = member.days.filter(date__range=(first, last), notes__has_any_keys=sorted(COUNTED))
    return days.values_list("date", "notes")
