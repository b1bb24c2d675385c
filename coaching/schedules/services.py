from datetime import time

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import coach_shown
from accounts.services.members import lock_member
from coaching.advice.services.sending import lock_and_require_coach
from coaching.diary.services.own_events import write_events
from coaching.intake.services import pause_for_drowsiness
from coaching.notices.services.notify import notify
from coaching.schedules.cautions import Unconfirmed, cautions_before
from devices.clocks import ONE_DAY
from devices.models.sleep_schedules import SHORTEST, SleepSchedule, minutes_from
from devices.selectors.schedule import Schedule
from devices.services.sleep_schedules import close_schedule

LONGEST = 12 * 60  # minutes: any more is most likely AM in place of PM
State = SleepSchedule.State


@transaction.atomic
def set_schedule(
    *, member: Member, coach: User, bedtime: time, rise_time: time, diary_first: bool, read: str = ""
) -> None:
    """From the next night that has not begun. `read` is the token of the cautions that the coach has read."""
    lock_and_require_coach(member, coach)
    if not coach_shown(member, Kind.SLEEP):
        raise Refused(f"{member.name} does not share their sleep with you, so you could not follow it.")
    minutes = minutes_from(bedtime, rise_time)
    if minutes < SHORTEST:
        raise Refused("A schedule must allow at least 5 h 30 min in bed.")
    if minutes > LONGEST:
        raise Refused("That is more than 12 hours in bed. Is one time 12 hours out?")
    if any(clock.minute % 5 or clock.second for clock in (bedtime, rise_time)):
        raise Refused("Give both times to the nearest 5 minutes, as the plan does.")
    latest = member.sleep_schedules.last()
    if latest and (latest.state, latest.bedtime, latest.rise_time) == (State.RUNNING, bedtime, rise_time):
        member.sleep_schedules.filter(pk=latest.pk).update(diary_first=diary_first)
    else:
        if (cautions := cautions_before(member, minutes)) and read != cautions.token:
            raise Unconfirmed(cautions)
        _start(SleepSchedule(member=member, coach=coach, bedtime=bedtime, rise_time=rise_time), diary_first)
    if latest and latest.diary_first != diary_first:
        for day in member.check_ins.exclude(got_up=None).values_list("date", flat=True):
            write_events(member, day)


@transaction.atomic
def end_schedule(*, member: Member, coach: User) -> None:
    lock_and_require_coach(member, coach)
    if close_schedule(member, State.ENDED):
        _tell(member)


@transaction.atomic
def pause_schedule(*, member: Member, coach: User) -> None:
    """For drowsy driving that the coach heard of in a message or on a call."""
    lock_and_require_coach(member, coach)
    if member.sleep_schedules.filter(state=State.RUNNING).exists():
        pause_for_drowsiness(member)
        _tell(member)


@transaction.atomic
def stop_schedule(*, member: Member) -> None:
    """The member's own no, which their coach's list shows."""
    lock_member(member.pk)
    close_schedule(member, State.STOPPED)


def _start(new: SleepSchedule, diary_first: bool) -> None:
    now, schedule = timezone.now(), Schedule(new.member)
    day = schedule.waking_date(now)
    new.first, new.diary_first = day if now < schedule.sleep(day)[0] else day + ONE_DAY, diary_first
    close_schedule(new.member, State.CHANGED, last=new.first - ONE_DAY)
    new.save()
    _tell(new.member)


def _tell(member: Member) -> None:
    if member.user:
        path = reverse("sleep_schedule", args=[member.pk])
        notify(user=member.user, purpose="sleep_schedule", path=path, key=timezone.now().isoformat())
