from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince, timeuntil

register = template.Library()
MINUTE = timedelta(minutes=1)


@register.filter
def ago(moment: datetime) -> str:
    return "just now" if timezone.now() - moment < MINUTE else f"{timesince(moment, depth=1)} ago"


@register.filter
def ahead(moment: datetime) -> str:
    return "within a minute" if moment - timezone.now() < MINUTE else f"in {timeuntil(moment, depth=1)}"
