from datetime import date, datetime, time
from typing import Any
from uuid import uuid4

from django import template
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from coaching.diary.habits import HABITS, Habit, can_confirm, habit_of
from coaching.diary.nights import day_under_way
from coaching.diary.own_measures import asked_every
from coaching.diary.selectors import notes_for, settings_of
from coaching.diary.views.outbox import owner_mark
from coaching.good_nights.selectors import hidden_from
from devices.clocks import ONE_DAY, minutes_of
from devices.metrics import PERIOD, is_tag
from devices.selectors import entries_between, units_of

register = template.Library()
register.filter(owner_mark)
register.filter(can_confirm)
register.simple_tag(lambda: uuid4(), name="new_id")


@register.filter
def clock(moment: time | datetime, member: Member) -> str:
    shown = moment.astimezone(member.zone).time() if isinstance(moment, datetime) else moment
    return units_of(member).amount("bedtime", minutes_of(shown))


@register.filter
def cups(caffeine_mg: float) -> str:
    return HABITS["caffeine_mg"].in_words(caffeine_mg)


@register.filter
def follows_cycle(member: Member) -> bool:
    return Kind.CYCLE in member.analysed_kinds


@register.simple_tag
def log_buttons(member: Member) -> list[Habit]:
    chosen = settings_of(member)
    names = [*asked_every(member, timezone.localdate()), *filter(is_tag, chosen.habits)]
    hidden = hidden_from(member)
    usual = [name for name in HABITS if name not in hidden and (name != PERIOD or follows_cycle(member))]
    return [habit_of(name, member.tag_spellings, imperial=member.imperial) for name in (*usual, *names)]


@register.simple_tag
def check_in_notes(viewer: User, member: Member, first: date, last: date) -> dict[date, str]:
    return notes_for(viewer, member, (first, last))


@register.filter
def morning_after(night: date) -> date:
    return night + ONE_DAY


@register.inclusion_tag("coaching/diary/entries.html")
def logged(member: Member, day: date) -> dict[str, Any]:
    spellings, hidden = member.tag_spellings, hidden_from(member)
    shown = (entry for entry in entries_between(member, day, day) if entry.metric not in hidden)
    entries = [(entry, habit_of(entry.metric, spellings, imperial=member.imperial)) for entry in shown]
    return {
        "member": member,
        "is_today": day >= day_under_way(member, timezone.now()),
        "entries": [(entry, habit.label, habit.in_words(entry.amount)) for entry, habit in entries],
    }
