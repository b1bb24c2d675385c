"""Oura's API, version 2. Its documents are those of the JSON export."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

from devices.events import Event
from devices.reading.source import Context
from devices.reading.table import Table
from devices.reading.vendors import Forbidden, Grant, Stream, Vendor, VendorCall, VendorError, pages
from devices.sources.oura.json_export import table_of
from devices.sources.oura.tables import read_sleeps, read_steps, read_workouts


def _stream(name: str, collection: str, read: Callable[[Table, Context], Iterator[Event]]) -> Stream:
    def fetch(call: VendorCall, first: date, last: date, context: Context) -> Iterator[Event]:
        # Oura may leave out either edge of a range, and files a night under its morning.
        days = {"start_date": first - timedelta(1), "end_date": last + timedelta(2)}
        address = ("oura_api", f"/v2/usercollection/{collection}")
        found = pages(
            lambda cursor: call("GET", address, days | {"next_token": cursor}),
            lambda page: page.get("next_token"),
        )
        if entries := [entry for page in found for entry in page["data"]]:
            yield from read(table_of(name, entries, context), context)

    return Stream(name, fetch)


def _revoke(call: VendorCall, grant: Grant) -> None:
    call("GET", ("oura_api", "/oauth/revoke"), {"access_token": grant.token["access_token"]})


VENDOR = Vendor(
    source="oura",
    label="Oura",
    gives="Sleep, resting heart rate, HRV, steps and workouts. Open the Oura app for a night to arrive.",
    sign_in=("oura_sign_in", "/oauth/authorize"),
    # An app from Oura's newer portal can refresh only at the second.
    token_addresses=(("oura_api", "/oauth/token"), ("oura_tokens", "/oauth/v2/ext/oauth-token")),
    scope="daily workout",
    streams=(
        _stream("sleep", "sleep", read_sleeps),
        _stream("steps", "daily_activity", read_steps),
        _stream("workouts", "workout", read_workouts),
    ),
    revoke=_revoke,
    all_forbidden=lambda: VendorError(
        "shares nothing. Is your Oura membership active? If so, connect again and tick every box."
    ),
    refusals={b" scope": Forbidden},  # a box that the member unticked gives 401, though the spec says 403
    window_days=90,
    calls_a_minute=600,
)
