from django.dispatch import receiver

from accounts.models import Member
from accounts.services.members import consent_changed
from coaching.intake.services import warn_coach


@receiver(consent_changed)
def _warn_a_coach_who_can_now_see(member: Member, **_: object) -> None:
    warn_coach(member)
