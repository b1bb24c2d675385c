from django.db import transaction

from accounts.models import User
from accounts.refusal import Refused
from accounts.selectors import leads
from accounts.services.members import assign_coach


@transaction.atomic
def set_roles(*, user: User, is_lead: bool, is_coach: bool) -> None:
    if not is_lead and list(leads().select_for_update()) == [user]:
        raise Refused("A practice needs at least one lead.")
    user.is_lead, user.is_coach = is_lead, is_coach
    user.save(update_fields=["is_lead", "is_coach"])
    if not is_coach:
        for member in user.coached.all():
            assign_coach(member=member, coach=None)
