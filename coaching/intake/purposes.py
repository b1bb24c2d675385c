from django.dispatch import receiver

from accounts.models import Member
from accounts.services.members import consent_changed
from coaching.intake.services import warn_coach
from coaching.notices.purposes import PURPOSES, Purpose


@receiver(consent_changed)
def _warn_a_coach_who_can_now_see(member: Member, **_: object) -> None:
    warn_coach(member)


PURPOSES["warning"] = Purpose(
    "A member needs you soon",
    "One of your members needs you soon",
    "Please open Cairn as soon as you can.",
    members=False,
    coaches=True,
    urgent=True,
)
