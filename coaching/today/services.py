from calendar import MONDAY
from datetime import date, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member
from accounts.selectors import active_members
from accounts.sweeps import sweep
from coaching.notices.models import Notice
from coaching.notices.services.notify import notify
from devices.clocks import ONE_DAY
from devices.models import Day

WEEK_IS_ANNOUNCED = range(12, 15)  # hours of Monday, by when Sunday night has synced


def announce_the_week() -> None:
    """To those who have a week to look back on."""
    for zone in active_members().order_by().values_list("timezone", flat=True).distinct():
        local = timezone.now().astimezone(ZoneInfo(zone))
        if local.weekday() != MONDAY or local.hour not in WEEK_IS_ANNOUNCED:
            continue
        today = local.date()
        week = Day.objects.filter(member=OuterRef("pk"), date__range=(today - timedelta(7), today - ONE_DAY))
        told = Notice.objects.filter(user=OuterRef("user"), purpose="weekly", key=today.isoformat())
        owed = active_members().filter(Exists(week), ~Exists(told), timezone=zone).select_related("user")
        sweep(owed, partial(_announce, monday=today))


def _announce(member: Member, monday: date) -> None:
    if member.user:
        notify(user=member.user, purpose="weekly", path=reverse("my_data"), key=monday.isoformat())
