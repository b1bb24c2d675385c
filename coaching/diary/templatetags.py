from datetime import date, datetime, time
from typing import Any
from uuid import uuid4

from django import template

from accounts.models import Member
from coaching.diary.habits import HABITS, Habit, habit_of
from coaching.diary.selectors import settings_of
from coaching.diary.views.outbox import owner_mark
from devices.clocks import minutes_of
from devices.metrics import is_tag
from devices.selectors import units_of

register = template.Library()
register.filter(owner_mark)
register.simple_tag(lambda: uuid4(), name="new_id")


@register.filter
def clock(moment: time | datetime, member: Member) -> str:
    shown = moment.astimezone(member.zone).time() if isinstance(moment, datetime) else moment
    return units_of(member).amount("bedtime", minutes_of(shown))


@register.simple_tag
def log_buttons(member: Member) -> list[Habit]:
    return [*HABITS.values(), *map(habit_of, filter(is_tag, settings_of(member).habits))]


@register.inclusion_tag("coaching/diary/entries.html")
def logged(member: Member, day: date) -> dict[str, Any]:
    entries = [(entry, habit_of(entry.metric)) for entry in member.entries.filter(date=day)]
    return {
        "member": member,
        "entries": [(entry, habit.label, habit.in_words(entry.amount)) for entry, habit in entries],
    }
