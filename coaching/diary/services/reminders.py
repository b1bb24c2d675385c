from datetime import timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.selectors import active_members
from accounts.sweeps import sweep
from coaching.diary.models import CheckInSettings
from coaching.notices.services.notify import notify
from devices.clocks import ONE_DAY
from devices.selectors.schedule import Schedule

SOONEST, LATEST = timedelta(minutes=30), timedelta(hours=4)  # after waking
LOOK_AGAIN = timedelta(hours=1)  # at the latest, since a roster or a new night can move their waking


def remind_to_check_in() -> None:
    """Once a day, to those who asked for it and have not checked in yet."""
    asking = CheckInSettings.objects.filter(remind=True, member__in=active_members().exclude(user=None))
    due = asking.filter(Q(look_at=None) | Q(look_at__lte=timezone.now()))
    sweep(due.select_related("member__user"), _remind)


def _remind(choices: CheckInSettings) -> None:
    now, member, schedule = timezone.now(), choices.member, Schedule(choices.member)
    day = schedule.waking_date(now) - ONE_DAY
    woke = schedule.sleep(day)[1]
    if member.user and SOONEST <= now - woke <= LATEST and not member.check_ins.filter(date=day).exists():
        notify(user=member.user, purpose="check_in", path=reverse("today"), key=day.isoformat())
    look_at = min(moment for moment in (woke + SOONEST, now + LOOK_AGAIN) if moment > now)
    CheckInSettings.objects.filter(pk=choices.pk).update(look_at=look_at)
