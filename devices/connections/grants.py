"""A member's grant at a vendor: made, used, refreshed and given back."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from accounts.forgotten import Revoked, note_revoked
from accounts.leases import LeaseLost, enqueue_on_commit
from accounts.models import Member
from devices.connections import calls, oauth
from devices.connections.feed import connection_to
from devices.connections.sealing import Unsealable, seal, unseal
from devices.models.connections import Connection
from devices.reading.entries import JsonObject
from devices.reading.vendors import Grant, GrantLost, Unauthorised, Vendor, VendorAddress, VendorError

SYNCER = "devices.tasks.sync_connections"
EARLY_SECONDS = 60  # a token this close to its end is refreshed first


class VendorCaller:
    """Calls the vendor as the member, for the one worker that holds the connection's lease."""

    def __init__(self, vendor: Vendor, connection: Connection) -> None:
        self._vendor, self._connection = vendor, connection

    def __call__(self, method: str, address: VendorAddress, fields: Mapping[str, Any], /) -> JsonObject:
        send = partial(calls.send, self._vendor, method, address, fields)
        self._connection.write()
        token = self.live_token()
        try:
            return send(token["access_token"])
        except Unauthorised:
            token = self._refreshed(token)
        try:
            return send(token["access_token"])
        except Unauthorised:
            raise GrantLost from None

    def live_token(self) -> JsonObject:
        # Read each time: a worker that has lost the lease may still have stored the next token.
        self._connection.refresh_from_db(fields=["grant"])
        try:
            token: JsonObject = orjson.loads(unseal(self._connection.grant))
        except Unsealable:
            raise GrantLost from None
        ends = token.get("expires_at")
        return self._refreshed(token) if ends and ends < time.time() + EARLY_SECONDS else token

    def _refreshed(self, token: JsonObject) -> JsonObject:
        """A refresh token works once. The lease, just renewed, outlasts the request, so only one is spent."""
        connection = self._connection
        connection.write()
        unchanged = Connection.objects.filter(pk=connection.pk, grant=connection.grant)
        try:
            token = oauth.refresh(self._vendor, token)
        except GrantLost:
            if unchanged.exists():
                raise
            return self.live_token()  # a worker that stalled had spent it, and has now stored the next
        connection.grant = _sealed(token)
        # Stored before it is used, and even if the lease has run out: there is no other copy.
        if not unchanged.update(grant=connection.grant):
            raise LeaseLost
        return token


def connect(*, member: Member, vendor: Vendor, code: str) -> None:
    """Withings' code lives for 30 seconds, so this cannot wait for a worker."""
    grant, now = _sealed(oauth.exchange(vendor, code)), timezone.now()
    with transaction.atomic():
        connection = connection_to(member, vendor.source)
        Connection.objects.filter(pk=connection.pk).update(
            kept_until=connection.batch.events.aggregate(last=Max("date"))["last"],
            state=Connection.State.ON,
            grant=grant,
            error="",
            error_at=None,
            due_at=now,
            free_at=now,
            attempts=0,
            history_from=None,  # it may now cover more kinds of data
        )
        enqueue_on_commit(SYNCER)


def disconnect(*, connection: Connection, vendor: Vendor) -> bool:
    """Forget the grant in any case. Returns whether the vendor confirmed that it is revoked."""
    note_revoked(connection, Revoked.GRANT)
    row = Connection.objects.filter(pk=connection.pk)
    connection.free_at = timezone.now() + Connection.LEASE  # taking the lease stops a sync that is running
    row.update(state=Connection.State.OFF, free_at=connection.free_at, due_at=None, error="", error_at=None)
    try:
        with calls.plain_errors():
            token = VendorCaller(vendor, connection).live_token()
            vendor.revoke(partial(calls.send, vendor), Grant(*oauth.keys_of(vendor), token))
    except (VendorError, LeaseLost):
        return False
    finally:
        row.filter(state=Connection.State.OFF).update(grant="", remarks=[])
    return True


def _sealed(token: JsonObject) -> str:
    return seal(orjson.dumps(token).decode())
