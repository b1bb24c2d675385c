from statistics import fmean

from devices.metrics import is_yes_no
from devices.selectors.charts import Chart, axis, shown
from devices.units import Units
from insights.telling.finding_text import Picture


def chart_of(picture: Picture, units: Units) -> Chart:
    name = picture.metric
    return {
        "type": "dots",
        "title": picture.title,
        "caption": picture.caption,
        "axis": axis(name, units),
        "guideline": None if picture.guideline is None else shown(name, [picture.guideline], units)[0],
        "groups": [
            {
                "label": group.label,
                "values": shown(name, group.values, units),
                "dates": group.dates,
                "average": _average(name, fmean(group.values), units),
            }
            for group in picture.groups
            if group.values
        ],
    }


def _average(name: str, mean: float, units: Units) -> str:
    """A share of none or all is no "no" or "yes"."""
    return f"{mean:.0%} of days" if is_yes_no(name) else units.amount(name, mean)
