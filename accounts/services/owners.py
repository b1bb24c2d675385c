"""Whose an imported history is. The operator says so, since a lead who could would see its health data."""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member

LONGEST_ADDRESS = 254


def checked_address(text: str) -> str:
    email = text.strip().lower()
    try:
        validate_email(email if len(email) <= LONGEST_ADDRESS else "")
    except ValidationError:
        raise Refused(f"{text[:80]!r} is not an email address.") from None
    return email


@transaction.atomic
def name_owner(*, member: Member, email: str, replace: bool = False) -> None:
    """Only with `replace` does it overrule an earlier owner, or end an invitation to someone else."""
    email, member = checked_address(email), lock_member(member.pk)
    if member.user:
        # They may have changed their address since the history was given to them.
        if email != member.user.email and not member.claims.filter(email=email).exists():
            raise Refused(f"{member.handle} belongs to the login {member.user.email}, not to {email}.")
        return
    others = member.invitations.exclude(email=email)
    named = member.owner_email or others.values_list("email", flat=True).first()
    if named and named != email and not replace:
        raise Refused(f"{member.handle} is meant for {named}, not {email}. To change that, run set_owner.")
    others.delete()
    Member.objects.filter(pk=member.pk).update(owner_email=email)


def require_owner(*, history: Member, email: str) -> None:
    if not history.owner_email:
        raise Refused(
            f"The history {history.handle} was imported without its owner's email address. "
            "Ask whoever runs the server to add it, with the set_owner command."
        )
    if email != history.owner_email:
        raise Refused(f"The history {history.handle} can be given only to {history.owner_email}.")
