from django.db import transaction

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Invitation, User
from accounts.refusal import Refused
from accounts.selectors import leads
from accounts.services.members import assign_coach


@transaction.atomic
def set_roles(*, user: User, is_lead: bool, is_coach: bool) -> None:
    if not is_lead and list(leads().select_for_update()) == [user]:
        raise Refused("A practice needs at least one lead.")
    if not user.is_active and (is_lead or is_coach):
        raise Refused(f"{user}'s login is closed. Reopen it first.")
    if user.is_lead and not is_lead:
        note_revoked(user, Revoked.LEAD)
    if user.is_coach and not is_coach:
        note_revoked(user, Revoked.COACH)
    user.is_lead, user.is_coach = is_lead, is_coach
    user.save(update_fields=["is_lead", "is_coach"])
    if not is_coach:
        for member in user.coached.all():
            assign_coach(member=member, coach=None)


@transaction.atomic
def close_login(*, user: User) -> None:
    """Their name stays on their advice and in members' logs. Nothing that they held opens Cairn again."""
    if hasattr(user, "member"):
        raise Refused(
            f"{user} is also a member, and keeps a login for their own data. Take their roles away."
        )
    if user.coached.exists():
        raise Refused(f"Hand over {user}'s members first.")
    set_roles(user=user, is_lead=False, is_coach=False)
    note_revoked(user, Revoked.LOGIN)
    note_revoked(user, Revoked.PASSWORD)
    user.is_active = False
    user.set_unusable_password()  # which ends their sessions for good, even if the login is reopened
    user.save(update_fields=["is_active", "password"])
    user.coach_tokens.all().delete()
    Invitation.objects.filter(email=user.email).delete()


def reopen_login(*, user: User) -> None:
    """With no role and no password: they get one by resetting it."""
    User.objects.filter(pk=user.pk).update(is_active=True)
