"""The lines of `events.jsonl`, each a JSON object. Members keep these, so a change needs a new VERSION.

    {"cairn_download":1,"source_order":{"SLEEP":["oura","fitbit"]},"excluded":["2026-03-01"]}
    {"source":"oura","type":"daily","device":"","date":"2026-03-04","values":{"steps":8000}}
    {"source":"oura","type":"sleep","device":"","start":"…","end":"…","values":{…}}
    {"source":"strava","type":"workout","device":"","start":"…","end":"…","minutes":30,"sport":"Run"}
    {"source":"fitbit","type":"series","device":"","metric":"steps","readings":[["…",60,104]]}

A reading is its time, its length in seconds and its value. Every time has its offset from UTC.
A workout also has those of `metres`, `heart_rate`, `load` and `effort` that are known.
The first line may also have `zones`, as in `accounts.zones`, ending with the zone and time of the download.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any
from zoneinfo import available_timezones

from accounts.kinds import Kind
from accounts.zones import FormerZones
from devices.events import MEAL, WORKOUT_FACTS, Daily, Event, Reading, Sleep, Workout
from devices.metrics import METRICS, TAG_PREFIX, tag_name
from devices.own_measures import own_name
from devices.reading.entries import JsonObject
from devices.reading.guard import EARLIEST
from devices.reading.report import Unreadable
from devices.reading.source import CarriedChoices
from devices.records import DAILY, DAY, SERIES, SLEEP, WORKOUT, Point

MARK, VERSION = "cairn_download", 1
READABLE = "readable/"  # the folder beside it, which is for people
TYPES = {Daily: DAILY, Sleep: SLEEP, Workout: WORKOUT}


def first_line(
    order: Mapping[str, Sequence[str]], excluded: Iterable[date], zones: FormerZones
) -> JsonObject:
    return {MARK: VERSION, "source_order": order, "excluded": sorted(excluded), "zones": zones}


def event_line(source: str, event: Daily | Sleep | Workout) -> JsonObject:
    fields = {name: value for name, value in asdict(event).items() if value is not None}
    return {"source": source, "type": TYPES[type(event)], **fields}


def series_line(source: str, device: str, name: str, points: Iterable[Point]) -> JsonObject:
    readings = [
        (datetime.fromtimestamp(at, timezone(timedelta(seconds=offset))).isoformat(), seconds, value)
        for at, seconds, value, offset in points
    ]
    return {"source": source, "type": SERIES, "device": device, "metric": name, "readings": readings}


def choices_in(line: JsonObject) -> CarriedChoices:
    if line[MARK] > VERSION:
        raise Unreadable("it comes from a newer Cairn than this one")
    order = {Kind[kind]: list(map(_text, sources)) for kind, sources in line["source_order"].items()}
    excluded = set(map(date.fromisoformat, line["excluded"]))
    latest = date.today() + timedelta(1)  # as for events, so the others leave out nothing
    days = sorted(day for day in excluded if EARLIEST <= day <= latest)
    return CarriedChoices(order, days, _zones(line.get("zones", ()), latest))


def _zones(stays: FormerZones, latest: date) -> FormerZones:
    """None at all if one is not known here, since the rest would then cover its dates."""
    ends = [_time(until).astimezone(UTC) for _, until, *_ in stays]
    if ends != sorted(ends) or not all(
        EARLIEST.year - 1 <= end.year and end.date() <= latest for end in ends
    ):
        raise ValueError
    if not stays or not {name for name, *_ in stays} <= available_timezones():
        return ()
    return [
        [name, end.isoformat(), *(date.fromisoformat(day).isoformat() for day in night[:1])]
        for (name, _, *night), end in zip(stays, ends, strict=True)
    ]


def events_in(line: JsonObject) -> Iterator[Event]:
    device, kind = _text(line["device"]), line["type"]
    if kind == DAILY:
        yield Daily(date.fromisoformat(line["date"]), _values(line), device)
    elif kind == SLEEP:
        yield Sleep(_time(line["start"]), _time(line["end"]), _values(line), device)
    elif kind == WORKOUT:
        start, end = _time(line["start"]), _time(line["end"])
        facts = {name: float(line[name]) for name in WORKOUT_FACTS if name in line}
        yield Workout(start, end, float(line["minutes"]), _text(line["sport"]), device, **facts)
    else:
        name = MEAL if line["metric"] == MEAL else _metric(line["metric"])
        for at, seconds, value in line["readings"]:
            if not 0 <= seconds <= 31 * DAY or (name == MEAL and value != 1):
                raise ValueError
            yield Reading(name, _time(at), float(value), device, int(seconds))


def _values(line: JsonObject) -> dict[str, float]:
    return {_metric(name): float(value) for name, value in line["values"].items()}


def _metric(name: str) -> str:
    if name not in METRICS and name not in (tag_name(_text(name).removeprefix(TAG_PREFIX)), own_name(name)):
        raise ValueError
    return name


def _time(text: str) -> datetime:
    if not (moment := datetime.fromisoformat(text)).tzinfo:
        raise ValueError
    return moment


def _text(value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError
    return value
