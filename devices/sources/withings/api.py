"""The Withings API. Every call is a form, and errors arrive as HTTP 200 with a `status`."""

import hmac
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from devices.clocks import minutes_between
from devices.events import Daily, Event, Reading, Sleep, Workout
from devices.reading.entries import JsonObject, each
from devices.reading.source import Context
from devices.reading.vendors import (
    Forbidden,
    Grant,
    GrantLost,
    RateLimited,
    Stream,
    Unauthorised,
    Vendor,
    VendorCall,
    VendorError,
    Withheld,
    pages,
)
from devices.reading.workout_facts import number
from devices.records import midnight

BAD_TOKEN, NOT_ALLOWED, BAD_PARAMETERS, TOO_MANY = (100, 101, 102, 200, 401), (214, 277, 403), 503, 601
SPORTS = {
    1: "Walk",
    2: "Run",
    3: "Hike",
    6: "Ride",
    306: "Indoor walk",
    307: "Indoor run",
    308: "Indoor ride",
}
WEIGHT, MEASURED, PERHAPS_SOMEONE_ELSE = 1, 1, 1  # a measure's type, a group's category, and its attrib
STAGES = ("lightsleepduration", "deepsleepduration", "remsleepduration")
NIGHT = {
    "deep_minutes": "deepsleepduration",
    "rem_minutes": "remsleepduration",
    "awake_minutes": "wakeupduration",
    "sleep_latency_minutes": "sleep_latency",
}
OAUTH = ("withings_api", "/v2/oauth2")


def unwrap(reply: JsonObject) -> JsonObject:
    status = int(reply["status"])
    if status in BAD_TOKEN:
        raise Unauthorised("did not accept Cairn's token.")
    if status == TOO_MANY:
        raise RateLimited
    if status in NOT_ALLOWED:
        raise Forbidden
    if status == BAD_PARAMETERS:  # also its answer to a stale code or refresh token
        raise Withheld("refused the request.")
    if status:
        raise VendorError(f"had a problem (status {status}).")
    return dict(reply.get("body") or {})


def _stream(
    name: str, path: str, fields: JsonObject, rows: str, read: Callable[[JsonObject, tzinfo], Iterator[Event]]
) -> Stream:
    def fetch(call: VendorCall, first: date, last: date, context: Context) -> Iterator[Event]:
        first, last = first - timedelta(1), last + timedelta(2)
        dates: JsonObject = {"startdateymd": first, "enddateymd": last}
        if fields["action"] == "getmeas":
            dates = {"startdate": midnight(first), "enddate": midnight(last)}
        for page in pages(
            lambda offset: call("POST", ("withings_api", path), fields | dates | {"offset": offset}),
            lambda page: page.get("more") and str(page["offset"]),  # the last page can have an offset too
        ):
            yield from each(name, page[rows], lambda row: read(row, context.timezone), context.report)

    return Stream(name, fetch)


def _sleep(row: JsonObject, home: tzinfo) -> Iterator[Event]:
    data = row["data"]
    staged = sum(data.get(stage) or 0 for stage in STAGES)
    if not (asleep := staged or data.get("total_sleep_time") or data.get("asleepduration")):
        return
    # A zero means that it was not measured: the watches, for one, do not tell REM from other sleep.
    values = {name: data[field] / 60 for name, field in NIGHT.items() if data.get(field)}
    values["sleep_minutes"] = asleep / 60
    # A night copied from another app has no stages, and its zero does not say that the member never woke.
    if (awake := data.get("wakeupduration")) or (staged and awake is not None):
        values |= {"awake_minutes": awake / 60, "in_bed_minutes": (asleep + awake) / 60}
    if "awake_minutes" in values and data.get("wakeupcount") is not None:
        values["awakenings"] = float(data["wakeupcount"])
    yield Sleep(_time(row, "startdate", home), _time(row, "enddate", home), values)


def _steps(row: JsonObject, home: tzinfo) -> Iterator[Event]:
    if row.get("steps"):
        yield Daily(date.fromisoformat(row["date"]), {"steps": float(row["steps"])})


def _workout(row: JsonObject, home: tzinfo) -> Iterator[Event]:
    start, end = _time(row, "startdate", home), _time(row, "enddate", home)
    data = row.get("data") or {}
    minutes = minutes_between(start, end) - (data.get("pause_duration") or 0) / 60
    sport = SPORTS.get(row.get("category", 0), "")
    yield Workout(
        start,
        end,
        minutes,
        sport,
        metres=number(data.get("distance")),
        heart_rate=number(data.get("hr_average")),
    )


def _weights(group: JsonObject, home: tzinfo) -> Iterator[Event]:
    if group["category"] == MEASURED and group["attrib"] != PERHAPS_SOMEONE_ELSE:
        for measure in group["measures"]:
            if measure["type"] == WEIGHT:
                yield Reading(
                    "weight_kg", _time(group, "date", home), measure["value"] * 10.0 ** measure["unit"]
                )


def _time(row: JsonObject, field: str, home: tzinfo) -> datetime:
    return datetime.fromtimestamp(row[field], ZoneInfo(row["timezone"]) if row.get("timezone") else home)


def _revoke(call: VendorCall, grant: Grant) -> None:
    def signed(action: str, **last: object) -> JsonObject:
        fields = {"action": action, "client_id": grant.client_id, **last}
        text = ",".join(map(str, fields.values()))
        return fields | {
            "signature": hmac.new(grant.client_secret.encode(), text.encode(), "sha256").hexdigest()
        }

    now = int(datetime.now(UTC).timestamp())
    nonce = call("POST", ("withings_api", "/v2/signature"), signed("getnonce", timestamp=now))["nonce"]
    call("POST", OAUTH, signed("revoke", nonce=nonce) | {"userid": grant.token["userid"]})


_SLEEP_FIELDS = ",".join(
    sorted({*STAGES, *NIGHT.values(), "total_sleep_time", "asleepduration", "wakeupcount"})
)
VENDOR = Vendor(
    source="withings",
    label="Withings",
    gives="Weight, sleep, steps and workouts.",
    sign_in=("withings_sign_in", "/oauth2_user/authorize2"),
    token_addresses=(OAUTH,),
    token_fields={"action": "requesttoken"},
    scope="user.metrics,user.activity",
    streams=(
        _stream(
            "sleep", "/v2/sleep", {"action": "getsummary", "data_fields": _SLEEP_FIELDS}, "series", _sleep
        ),
        _stream(
            "steps", "/v2/measure", {"action": "getactivity", "data_fields": "steps"}, "activities", _steps
        ),
        _stream(
            "workouts",
            "/v2/measure",
            {"action": "getworkouts", "data_fields": "pause_duration,distance,hr_average"},
            "series",
            _workout,
        ),
        _stream("weight", "/measure", {"action": "getmeas", "meastype": WEIGHT}, "measuregrps", _weights),
    ),
    revoke=_revoke,
    all_forbidden=GrantLost,
    window_days=90,
    calls_a_minute=120,
    shared_limit=True,
    unwrap=unwrap,
)
