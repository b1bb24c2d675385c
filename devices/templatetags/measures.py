import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import template

from devices.metrics import metric
from devices.selectors.charts import Chart
from devices.sources import source_label
from devices.units import Units

register = template.Library()
register.filter(source_label)


@register.filter
def metric_label(name: str) -> str:
    return metric(name).label


@register.filter
def iso_date(text: str) -> date:
    return date.fromisoformat(text)


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.simple_tag
def figure(values: Mapping[str, float], name: str, units: Units) -> str:
    return units.figure(name, values[name]) if name in values else "–"


@register.inclusion_tag("devices/chart.html")
def chart(spec: Chart) -> dict[str, Any]:
    return {"chart": spec, "json": json.dumps(spec)}
