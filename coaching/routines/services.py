"""The two switches that screening needs: the lead's, and each member's."""

from django.db import transaction

from accounts.forgotten import What, note_forgotten
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import coach_of
from coaching.routines.models import ScreeningApproval, ScreeningOptIn
from coaching.routines.selectors.screening import approval, steps_model


def turn_on(*, lead: User, version: int, about: str) -> None:
    """`version` is the one whose figures the lead has read."""
    model = steps_model()
    if not model:
        raise Refused("No model is trained on steps, which is all that a watch gives.")
    if model.screening_id != version:
        raise Refused("A newer model has been trained. Read its figures first.")
    ScreeningApproval.objects.update_or_create(screening_id=version, defaults={"about": about, "by": lead})


def turn_off() -> None:
    ScreeningApproval.objects.all().delete()


def opt_in(*, member: Member) -> None:
    if not approval():
        raise Refused("Your practice has not turned screening on.")
    if not (coach := coach_of(member)):
        raise Refused("Agree to share with your coach first.")
    ScreeningOptIn.objects.update_or_create(member=member, defaults={"coach": coach})


@transaction.atomic
def opt_out(*, member: Member) -> None:
    if ScreeningOptIn.objects.filter(member=member).delete()[0]:
        note_forgotten(member, What.SCREENING)
