"""Whose an imported history is. The operator says so, since a lead who could would see its health data."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.logins import ask_to_change_email
from accounts.services.members import lock_member

LONGEST_ADDRESS = 254


class Unproved(Refused):
    """A lead is shown the link of most invitations, so a login under a client's address may be the lead's."""

    def __init__(self, login: User) -> None:
        super().__init__(f"The login {login.email} has not yet shown that this address is theirs.")
        self.login = login


@contextmanager
def asking_for_proof() -> Iterator[None]:
    """Use it outside the transaction, so that no lock waits for the mail server."""
    try:
        yield
    except Unproved as refusal:
        if ask_to_change_email(user=refusal.login, email=refusal.login.email):
            step = "They have been emailed a link."
        elif settings.EMAIL_IS_SENT:
            step = "The mail server did not take the email with their link."
        else:
            step = "Pass them the link in the data folder's mail/, and not by way of a lead."
        raise Refused(f"{refusal} {step} Run this again once they have confirmed it.") from None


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
        if not member.user.email_proved:
            raise Unproved(member.user)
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
