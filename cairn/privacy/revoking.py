"""Rows that let someone in. However one is deleted, the record notes it, so that no restore revives it."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.db.models import Model
from django.db.models.signals import post_delete, post_save, pre_save

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Invitation, User
from coaching.bedroom.models import OptIn
from coaching.notices.models import PushSubscription
from devices.models.connections import CoachToken, Token, VendorKeys
from devices.models.home import AllowedHost

REVOKED_BY_DELETING: tuple[type[Model], ...] = (
    Token,
    CoachToken,
    Authenticator,
    Invitation,
    PushSubscription,
    VendorKeys,
    AllowedHost,
    OptIn,
)


def watch() -> None:
    for model in REVOKED_BY_DELETING:
        post_delete.connect(_deleted, model)
    pre_save.connect(_login_saved, User)
    post_save.connect(_factor_saved, Authenticator)


def _deleted(instance: Model, **_: Any) -> None:
    note_revoked(instance, Revoked.ROW)


def _login_saved(instance: User, **_: Any) -> None:
    # Django sets `_password` for a new password, and not for a stronger hash of the same one.
    if instance.pk and getattr(instance, "_password", None) is not None:
        note_revoked(instance, Revoked.PASSWORD)


def _factor_saved(instance: Authenticator, created: bool, **_: Any) -> None:
    """In an older backup, the password alone would open this login."""
    if created and instance.type == Authenticator.Type.TOTP:
        note_revoked(instance.user, Revoked.PASSWORD)
