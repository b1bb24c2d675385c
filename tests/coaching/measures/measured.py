from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.utils import timezone

from devices.models.measures import Measure

MIGRAINE = "migraine --role outcome --better less --yes-no"
WATER = "water --role habit --better more --range 0 20 --unit glasses"
PAIN = "back_pain --role outcome --better less --range 0 10"


def run(*words):
    """All that a command prints."""
    said = StringIO()
    call_command(*map(str, words), stdout=said, stderr=said)
    return said.getvalue()


def measure(line, *more):
    run("measure", *line.split(), *more)
    return Measure.objects.get(name=f"own:{line.split()[0]}")


def days_ago(member, count):
    return timezone.localdate(timezone=member.zone) - timedelta(count)


def values_of(member, name):
    return {day.date: day.values[name] for day in member.days.all() if name in day.values}
