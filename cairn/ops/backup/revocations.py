"""End again what was revoked since a backup. What took its place, such as a new password, is in no record."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Model
from django.utils import timezone

from accounts.forgotten import Revoked, revoked_id
from accounts.models import Invitation, Member, User
from accounts.services.logins import forget_address
from accounts.services.members import archive, assign_coach
from cairn.privacy.revoking import REVOKED_BY_DELETING
from devices.connections.feed import delete_data
from devices.connections.home import disconnect_home
from devices.models import Import
from devices.models.connections import Connection
from devices.services.imports import undo


def revoke_again(revoked_at: Mapping[str, datetime]) -> int:
    """Returns how many things it ended. The order matters: an undone import's data passes to its repeat."""
    found = [
        (at, again, row)
        for (model, part), again in AGAIN.items()
        for row in model._default_manager.iterator()
        if (at := revoked_at.get(revoked_id(row, part)))
    ]
    for _, again, row in sorted(found, key=lambda each: each[0]):
        again(row)
    return len(found)


def _setting(**fields: object) -> Callable[[Model], object]:
    return lambda row: type(row)._default_manager.filter(pk=row.pk).update(**fields)


def _end_password(user: User) -> None:
    user.set_unusable_password()
    user.save(update_fields=["password"])


def _expire(invitation: Invitation) -> None:
    """It stays listed, so that someone who joined since can be given a new link."""
    _setting(expires_at=timezone.now(), outbox="")(invitation)


AGAIN: dict[tuple[type[Model], Revoked], Callable[[Any], object]] = {
    **{(model, Revoked.ROW): Model.delete for model in REVOKED_BY_DELETING},
    (Invitation, Revoked.ROW): _expire,
    (User, Revoked.PASSWORD): _end_password,
    (User, Revoked.EMAIL): forget_address,
    (User, Revoked.LEAD): _setting(is_lead=False),
    (User, Revoked.COACH): _setting(is_coach=False),
    (User, Revoked.LOGIN): _setting(is_active=False),
    (Member, Revoked.COACH): lambda member: assign_coach(member=member, coach=None),
    (Member, Revoked.PLACE): lambda member: archive(member=member),
    (Connection, Revoked.GRANT): lambda connection: disconnect_home(connection=connection),  # of any source
    (Connection, Revoked.DATA): delete_data,
    (Import, Revoked.DATA): lambda batch: batch.can_undo and undo(batch),
}
