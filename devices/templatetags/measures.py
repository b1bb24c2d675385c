import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from django import template
from django.forms import BoundField

from accounts.models import Member
from devices.selectors import units_of
from devices.selectors.charts import Chart
from devices.sources import source_label
from devices.units import Units

register = template.Library()
register.filter(source_label)


@register.filter
def metric_label(name: str, member: Member | None = None) -> str:
    return (units_of(member) if member else Units()).label(name)


@register.filter
def spelled(text: str, member: Member) -> str:
    return units_of(member).spelled(text)


@register.filter
def spelled_field(field: BoundField, member: Member) -> str:
    """The field of a metric, with its label."""
    field.label = member.tag_spellings.get(field.name) or field.label
    return field.as_field_group()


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
