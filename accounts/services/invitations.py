"""People join by a link that works once. Only its hash is stored."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.digests import digest_of
from accounts.invitees import Invitee
from accounts.mail import try_email
from accounts.models import Invitation, Member, Role, User
from accounts.refusal import Refused
from accounts.selectors import leads, unclaimed_histories
from accounts.services.members import assign_coach, free_handle, lock_member, member_named
from accounts.services.owners import require_owner

VALID_FOR = timedelta(days=14)
SENDING_SECONDS = 12


@dataclass(frozen=True)
class Sent:
    invitation: Invitation
    path: str
    emailed: bool

    @property
    def link(self) -> str:
        return f"{settings.PUBLIC_URL}{self.path}"

    @property
    def is_withheld(self) -> bool:
        """Whoever holds this link can read the history, so the lead gets it only with no mail server."""
        return bool(settings.EMAIL_IS_SENT and self.invitation.member and self.invitation.member.has_history)


def invitation_for(token: str) -> Invitation | None:
    valid = Invitation.objects.filter(token_hash=digest_of(token), expires_at__gt=timezone.now())
    return valid.select_related("member__coach").first()


def invite_first_lead() -> str | None:
    """The path of a new link while the practice has no lead. Earlier links stop working."""
    if leads().exists():
        return None
    Invitation.objects.filter(email="").delete()
    return _issue(Invitation(role=Role.LEAD), by=None)


def invite(
    *, by: User, role: str, name: str, email: str, coach: User | None = None, history: Member | None = None
) -> Sent:
    """`history` is an imported member with no login, whom this person will become."""
    return _send(*_prepare(by, role, name, email, coach, history))


def invite_members(*, by: User, invitees: Sequence[Invitee], coach: User | None) -> list[Sent]:
    """Everyone is invited or, if one line is refused, nobody."""
    prepared, sent = [], []
    with transaction.atomic():
        for invitee in invitees:
            try:
                history = member_named(invitee.history) if invitee.history else None
                prepared.append(_prepare(by, Role.MEMBER, invitee.name, invitee.email, coach, history))
            except Refused as refusal:
                raise Refused(f"Line {invitee.line}: {refusal}") from None
    # A server that is down takes its whole timeout each time, and the page with the links would never come.
    deadline = time.monotonic() + SENDING_SECONDS
    for invitation, path in prepared:
        in_time = time.monotonic() < deadline
        sent.append(_send(invitation, path) if in_time else Sent(invitation, path, emailed=False))
    return sent


def invite_again(*, by: User, invitation: Invitation) -> Sent:
    if invitation.member and invitation.member.has_history:
        require_owner(history=Member.objects.get(pk=invitation.member.pk), email=invitation.email)
    return _send(invitation, _issue(invitation, by))


@transaction.atomic
def cancel(*, invitation: Invitation) -> None:
    invitation.delete()
    # The member that it made goes too, unless anything was ever imported for them.
    if (member := invitation.member) and not member.has_history:
        Member.objects.filter(pk=member.pk, user=None).delete()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Give the role to a login, which may be new and unsaved."""
    spent, _ = Invitation.objects.filter(token_hash=invitation.token_hash).delete()
    if not spent:
        raise Refused("This invitation has already been used.")
    user.is_lead |= invitation.role == Role.LEAD
    user.is_coach |= invitation.role == Role.COACH
    user.save()
    if member := invitation.member:
        member.user, member.name, member.owner_email = user, user.name, ""
        member.save(update_fields=["user", "name", "owner_email"])
        if invitation.by and member.has_history:
            member.claims.create(given_by=invitation.by, email=user.email, date=timezone.localdate())


@transaction.atomic
def _prepare(
    by: User, role: str, name: str, email: str, coach: User | None, history: Member | None
) -> tuple[Invitation, str]:
    email = email.lower()
    if Invitation.objects.filter(email=email, role=role).exists():
        raise Refused(f"{email} is already invited. Make a new link from the list of invitations.")
    if User.objects.filter(email=email, is_active=False).exists():
        raise Refused(f"The login of {email} is closed. Reopen it under People first.")
    member = None
    if role == Role.MEMBER:
        if Member.objects.filter(user__email=email).exists():
            raise Refused(f"{email} is already a member.")
        if history:
            history = lock_member(history.pk)
        if history and not unclaimed_histories().filter(pk=history.pk).exists():
            raise Refused(f"The history {history.handle} is already someone's, or is archived.")
        if history:
            require_owner(history=history, email=email)
        member = history or Member.objects.create(handle=free_handle(name))
        member.name = name
        member.save(update_fields=["name"])
        assign_coach(member=member, coach=coach)
    elif history:
        raise Refused("Only a member can claim a history.")
    invitation = Invitation(role=role, name=name, email=email, member=member)
    return invitation, _issue(invitation, by)


def _issue(invitation: Invitation, by: User | None) -> str:
    token = secrets.token_urlsafe(32)
    invitation.token_hash, invitation.by = digest_of(token), by
    invitation.expires_at = timezone.now() + VALID_FOR
    invitation.save()
    return reverse("join", args=[token])


def _send(invitation: Invitation, path: str) -> Sent:
    emailed = try_email(
        to=invitation.email, template="accounts/invitation.txt", path=path, invitation=invitation
    )
    return Sent(invitation, path, emailed)
