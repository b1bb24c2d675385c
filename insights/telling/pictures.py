from statistics import fmean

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
                "average": units.amount(name, fmean(group.values)),
            }
            for group in picture.groups
            if group.values
        ],
    }
