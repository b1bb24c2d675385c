"""A new coach sees nothing until the member agrees, so the member is asked."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import assign_coach
from coaching.notices.services.notify import notify


@transaction.atomic
def assign(*, member: Member, coach: User | None) -> None:
    changed = member.coach != coach
    assign_coach(member=member, coach=coach)
    if changed and coach and member.user:
        key = f"{coach.pk}:{timezone.localdate()}"
        notify(user=member.user, purpose="new_coach", path=reverse("settings"), key=key)


@transaction.atomic
def hand_over(*, former: User, coach: User) -> int:
    """Give a whole caseload to another coach. Returns how many members that was."""
    if former == coach:
        raise Refused("Choose another coach.")
    members = list(former.coached.select_related("user"))
    for member in members:
        assign(member=member, coach=coach)
    return len(members)
