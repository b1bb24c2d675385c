"""People join by a link that works once. Only its hash is stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.digests import digest_of
from accounts.forgotten import Revoked, note_revoked
from accounts.invitees import Invitee
from accounts.leases import enqueue_on_commit
from accounts.mail import try_email
from accounts.models import Invitation, Member, Role, User
from accounts.refusal import Refused
from accounts.selectors import leads, unclaimed_histories, working_invitations
from accounts.services.members import assign_coach, free_handle, lock_member, member_named
from accounts.services.owners import require_owner
from accounts.sweeps import sweep

VALID_FOR = timedelta(days=14)
SENDER = "accounts.tasks.send_invitations"
ATTEMPTS = 10  # the waits double from a minute, so the last is after about eight hours
TURN_SECONDS = 10  # then the worker's other emails have their turn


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
        """Whoever holds the link can read the history. With no mail server, only the operator has it."""
        return not self.invitation.link_was_shown


def invitation_for(token: str) -> Invitation | None:
    valid = working_invitations().filter(token_hash=digest_of(token))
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
    """Everyone is invited or, if one line is refused, nobody. A worker sends their emails."""
    prepared = []
    with transaction.atomic():
        for invitee in invitees:
            try:
                history = member_named(invitee.history) if invitee.history else None
                prepared.append(_prepare(by, Role.MEMBER, invitee.name, invitee.email, coach, history))
            except Refused as refusal:
                raise Refused(f"Line {invitee.line}: {refusal}") from None
        if settings.EMAIL_IS_SENT:
            owed = Invitation.objects.filter(pk__in=[invitation.pk for invitation, _ in prepared])
            owed.update(outbox=Invitation.Outbox.WAITING)
            enqueue_on_commit(SENDER)
            return [Sent(invitation, path, emailed=True) for invitation, path in prepared]
    return [_send(invitation, path) for invitation, path in prepared]  # into the mail folder


def send_invitations() -> None:
    owed = Invitation.objects.filter(outbox=Invitation.Outbox.WAITING).select_related("by")
    sweep(Invitation.claim_each(owed), _send_owed, seconds=TURN_SECONDS)
    if owed.filter(free_at__lte=timezone.now()).exists():
        enqueue_on_commit(SENDER)


def _send_owed(invitation: Invitation) -> None:
    """The link is made as it is sent, so it is never stored."""
    token = secrets.token_urlsafe(32)
    invitation.write(token_hash=digest_of(token))
    if _send(invitation, reverse("join", args=[token])).emailed:
        invitation.write(outbox="")
    elif invitation.attempts >= ATTEMPTS:
        invitation.write(outbox=Invitation.Outbox.FAILED)
    else:
        invitation.write(free_at=timezone.now() + timedelta(minutes=2 ** (invitation.attempts - 1)))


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
    user.email_proved |= not invitation.link_was_shown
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
    if invitation.pk:
        note_revoked(invitation, Revoked.ROW)  # its earlier link
    token = secrets.token_urlsafe(32)
    invitation.token_hash, invitation.by = digest_of(token), by
    invitation.expires_at = timezone.now() + VALID_FOR
    invitation.link_was_shown = not (invitation.member and invitation.member.has_history)
    invitation.outbox, invitation.free_at = "", timezone.now()  # or the outbox would replace this link
    invitation.save()
    return reverse("join", args=[token])


def _send(invitation: Invitation, path: str) -> Sent:
    emailed = try_email(
        to=invitation.email, template="accounts/invitation.txt", path=path, invitation=invitation
    )
    return Sent(invitation, path, emailed)
