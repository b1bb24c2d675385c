"""Signing in while the disk is full. Pages that only read are no use to someone who is signed out.

The session then travels in its cookie, sealed, and `cairn.ops.caches` counts the tries in memory.
"""

import json
import time
from datetime import UTC, datetime
from typing import Any

from allauth.mfa.base.forms import AuthenticateForm
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.models import Session
from django.db import DatabaseError, Error, connection
from django.db.models import QuerySet

from accounts.models import Forgotten
from accounts.reads import now, read
from accounts.storage_faults import is_full, skipped_if_full
from devices import bulk
from devices.connections.sealing import Unsealable, seal, unseal

IN_COOKIE = "sealed."
COOKIE_SECONDS = 3600


@read
def _live_session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key, expire_date__gt=now())


class SessionStore(db.SessionStore):
    """One in a cookie has no row to delete. So it lasts an hour, and any revocation at all ends it."""

    _session_key: str | None
    _session: dict[str, Any]
    _began: float | None = None  # of one that came in a cookie

    def __init__(self, session_key: str | None = None) -> None:
        super().__init__(session_key)
        self._came_with = session_key

    def load(self) -> dict[str, Any]:
        if not self._is_in_cookie():
            return super().load()
        try:
            began, data = json.loads(unseal(str(self.session_key).removeprefix(IN_COOKIE)))
        except (Unsealable, ValueError):
            began, data = 0, {}
        revoked = Forgotten.objects.filter(at__range=(datetime.fromtimestamp(began, UTC), datetime.now(UTC)))
        if not 0 <= time.time() - began < COOKIE_SECONDS or revoked.exists():
            self._session_key = None
            return {}
        self._began = began
        return dict(data)

    def save(self, must_create: bool = False) -> None:
        if not self.session_key or (self._is_in_cookie() and not self._session):
            return self.create()
        if self._is_in_cookie():
            return self._seal()
        try:
            if must_create or connection.in_atomic_block:
                super().save(must_create)
            else:
                self._update()
        except (Error, UpdateError) as error:
            if not is_full(error) or (SESSION_KEY in self._session and self.session_key == self._came_with):
                raise  # someone who was signed in keeps their row
            self._seal()

    def delete(self, session_key: str | None = None) -> None:
        if not (session_key or self.session_key or "").startswith(IN_COOKIE):
            with skipped_if_full("a sign-out, so only the browser has forgotten that session"):
                super().delete(session_key)

    def _get_session_from_db(self) -> Session | None:
        if not (row := _live_session.first(str(self.session_key))):
            self._session_key = None
        return row

    def _update(self) -> None:
        """Django's transaction would hold SQLite's one writer while it builds the query."""
        fields = {"session_data": self.encode(self._session), "expire_date": self.get_expiry_date()}
        try:
            if not bulk.update(Session, {"session_key": self.session_key}, fields):
                raise UpdateError
        except DatabaseError as error:
            raise UpdateError from error

    def _is_in_cookie(self) -> bool:
        return (self.session_key or "").startswith(IN_COOKIE)

    def _seal(self) -> None:
        self._session_key = IN_COOKIE + seal(json.dumps([self._began or time.time(), self._session]))


class CodeForm(AuthenticateForm):  # type: ignore[misc]
    """A recovery code is still refused, since it could not be marked as spent."""

    def save(self) -> None:
        self.authenticator.record_usage = skipped_if_full("the last use of a second factor")(
            self.authenticator.record_usage
        )
        super().save()
