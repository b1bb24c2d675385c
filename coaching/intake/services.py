from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member
from accounts.selectors import coach_of
from accounts.services.members import lock_member, mark_changed
from coaching.goals.services import add_goal
from coaching.intake.models import Intake
from coaching.notices.services.notify import notify


@transaction.atomic
def save_intake(*, member: Member, answers: Mapping[str, Any], goals: Iterable[str] = ()) -> Intake:
    lock_member(member.pk)
    intake, _ = Intake.objects.get_or_create(member=member)
    known = set(intake.warning_signs)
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
    warn_coach(member)
    return intake


def warn_coach(member: Member) -> None:
    """Tell each coach once of each new warning sign, as soon as the member shares with them."""
    intake = Intake.objects.filter(member=member).first()
    if intake and intake.warning_signs and (coach := coach_of(member)):
        notify(
            user=coach,
            about=member,
            purpose="warning",
            path=reverse("member", args=[member.pk]),
            key=f"{intake.warning_mark}:{member.pk}:{coach.pk}",
        )
