"""Last night beside the member's usual one. It describes, and gives no grade."""

from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median

from accounts.models import Member
from coaching.good_nights.selectors import scores_hidden
from devices.metrics import metric
from devices.selectors import days_between, units_of

# Of the names in one group, only the first that the night has is shown.
SHOWN = (("sleep_minutes", "in_bed_minutes"), ("resting_hr",), ("hrv_ms",))
USUAL_OVER = timedelta(weeks=4)
FEWEST_FOR_USUAL = 7  # nights


@dataclass(frozen=True)
class NightFigure:
    label: str
    value: str
    usual: str  # or nothing, while there are too few nights


def last_night(member: Member, day: date) -> list[NightFigure]:
    rows = days_between(member, day - USUAL_OVER, day)
    if not rows or rows[-1].date != day or scores_hidden(member):
        return []
    (*earlier, night), units, figures = rows, units_of(member), []
    for group in SHOWN:
        if name := next((name for name in group if name in night.values), None):
            # Devices disagree, so a new one is not compared with the old.
            known = [row.values[name] for row in earlier if row.sources.get(name) == night.sources[name]]
            usual = units.figure(name, median(known)) if len(known) >= FEWEST_FOR_USUAL else ""
            figures.append(NightFigure(metric(name).label, units.figure(name, night.values[name]), usual))
    return figures
