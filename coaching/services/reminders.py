from calendar import MONDAY
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from accounts.selectors import active_members
from coaching.models.my_day import CheckInSettings
from coaching.models.outbox import Notice
from coaching.services.notices import notify
from devices.clocks import ONE_DAY
from devices.models import Day
from devices.selectors.schedule import Schedule

SOONEST, LATEST = timedelta(minutes=30), timedelta(hours=4)  # after waking
LOOK_AGAIN = timedelta(hours=1)  # at the latest, since a roster or a new night can move their waking
WEEK_IS_ANNOUNCED = range(12, 15)  # hours of Monday, by when Sunday night has synced


def send_reminders() -> None:
    now = timezone.now()
    _remind_to_check_in(now)
    _announce_the_week(now)


def _remind_to_check_in(now: datetime) -> None:
    """Once a day, to those who asked for it and have not checked in yet."""
    asking = CheckInSettings.objects.filter(remind=True, member__in=active_members().exclude(user=None))
    for choices in asking.filter(Q(look_at=None) | Q(look_at__lte=now)).select_related("member__user"):
        member, schedule = choices.member, Schedule(choices.member)
        day = schedule.waking_date(now) - ONE_DAY
        woke = schedule.sleep(day)[1]
        if member.user and SOONEST <= now - woke <= LATEST and not member.check_ins.filter(date=day).exists():
            notify(user=member.user, purpose="check_in", path=reverse("today"), key=day.isoformat())
        look_at = min(moment for moment in (woke + SOONEST, now + LOOK_AGAIN) if moment > now)
        CheckInSettings.objects.filter(pk=choices.pk).update(look_at=look_at)


def _announce_the_week(now: datetime) -> None:
    """To those who have a week to look back on."""
    for zone in active_members().order_by().values_list("timezone", flat=True).distinct():
        local = now.astimezone(ZoneInfo(zone))
        if local.weekday() != MONDAY or local.hour not in WEEK_IS_ANNOUNCED:
            continue
        today = local.date()
        week = Day.objects.filter(member=OuterRef("pk"), date__range=(today - timedelta(7), today - ONE_DAY))
        told = Notice.objects.filter(user=OuterRef("user"), purpose="weekly", key=today.isoformat())
        for member in (
            active_members().filter(Exists(week), ~Exists(told), timezone=zone).select_related("user")
        ):
            if member.user:
                notify(user=member.user, purpose="weekly", path=reverse("my_data"), key=today.isoformat())
