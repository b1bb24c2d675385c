from collections.abc import Iterable, Mapping
from typing import Any
from zlib import crc32

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import coach_of, coach_shown
from accounts.services.members import lock_member, mark_changed
from coaching.goals.services import add_goal, warn_of_goals
from coaching.intake.models import Intake
from coaching.notices.services.notify import notify
from coaching.worries.selectors import DO_NOT_DRIVE
from coaching.worries.services import alert_coach
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors.schedule import open_schedule
from devices.services.sleep_schedules import close_schedule


@transaction.atomic
def save_intake(*, member: Member, answers: Mapping[str, Any], goals: Iterable[str] = ()) -> Intake:
    lock_member(member.pk)
    intake, _ = Intake.objects.get_or_create(member=member)
    known, dozed = set(intake.warning_signs), intake.dozes_driving
    for name, answer in answers.items():
        setattr(intake, name, answer)
    if not known.issuperset(intake.warning_signs):
        intake.warned_at = timezone.now()
    intake.save()
    member.no_more_time_in_bed = intake.rules_out_more_time_in_bed
    row = Member.objects.filter(pk=member.pk)
    if row.exclude(no_more_time_in_bed=member.no_more_time_in_bed).update(
        no_more_time_in_bed=member.no_more_time_in_bed
    ):
        mark_changed(row)
    for text in goals:
        add_goal(member=member, text=text)
    if intake.dozes_driving and not dozed and open_schedule(member):
        pause_for_drowsiness(member)
    warn_coach(member)
    return intake


@transaction.atomic
def report_drowsy_driving(*, member: Member) -> str:
    """Pauses their sleep schedule and alerts their coach. Returns what to tell the member."""
    lock_member(member.pk)
    words = DO_NOT_DRIVE
    if not (latest := member.sleep_schedules.last()):
        return words
    if pause_for_drowsiness(member):
        words = f"Your sleep schedule is paused. {words}"
    if not (coach := coach_shown(member, Kind.SLEEP)):
        return f"{words} No coach sees your sleep, so nobody has been alerted."
    path = reverse("sleep_schedule", args=[member.pk])
    key = f"drowsy:{latest.pk}:{timezone.localdate(timezone=member.zone)}"
    notify(user=coach, about=member, purpose="warning", path=path, key=key)
    return f"{words} Your coach has been alerted."


def pause_for_drowsiness(member: Member) -> bool:
    """The caller holds the member, who has had a schedule. Says whether one was open."""
    latest = member.sleep_schedules.latest("pk")
    latest.drowsy_at = timezone.now()
    latest.save(update_fields=["drowsy_at"])
    return close_schedule(member, SleepSchedule.State.PAUSED)


def warn_coach(member: Member) -> None:
    """Tell each coach once of each new warning sign or worry, as soon as the member shares with them."""
    warn_of_goals(member)
    if not (intake := Intake.objects.filter(member=member).first()):
        return
    path, medicines = reverse("member", args=[member.pk]), intake.medication
    alert_coach(member=member, text=medicines, path=path, key=f"medicines:{crc32(medicines.encode())}")
    if intake.warning_signs and (coach := coach_of(member)):
        key = f"{intake.warning_mark}:{member.pk}:{coach.pk}"
        notify(user=coach, about=member, purpose="warning", path=path, key=key)
