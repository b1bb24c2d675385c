"""Garmin: the account export, the activities CSV from Garmin Connect, and FIT files."""

from collections.abc import Iterator, Sequence

from devices.events import Event, Workout, none_recorded
from devices.reading.source import Context, File, Source
from devices.sources.garmin import account, connect, cycle, fit, sleep_list


def claims(file: File) -> bool:
    return any(part.claims(file) for part in (fit, account, connect, sleep_list, cycle))


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    export = account.AccountExport(context)
    summarized = []
    for event in export.read(files):
        yield event
        if isinstance(event, Workout):
            summarized.append(event.start)
    yield from none_recorded("exercise_minutes", export.worn, {start.date() for start in summarized})
    known = {round(start.timestamp() / 60) for start in summarized}
    for file in files:
        if fit.claims(file):
            yield from fit.read(file, context, known)
        elif connect.claims(file):
            yield from connect.read(file, context)
        elif cycle.claims(file):
            yield from cycle.read(file, context)
    yield from sleep_list.read([file for file in files if sleep_list.claims(file)], context)


SOURCE = Source(
    name="garmin",
    label="Garmin",
    how_to="At garmin.com/account/datamanagement, choose Export Your Data, and upload the zip that Garmin "
    "emails you. Or use Export CSV in Garmin Connect: in the list of activities, and under Sleep for "
    "7 days or 4 weeks. FIT files work too.",
    rank=35,
    metrics=frozenset(
        {"steps", "floors", "exercise_minutes", "late_exercise_minutes", "training_load", "resting_hr"}
        | {"bedtime", "wake_time", "sleep_minutes", "awake_minutes", "awakenings", "deep_minutes"}
        | {"rem_minutes", "sleep_quality_pct", "nap_minutes", "time_awake_minutes"}
        | {"period", "hormonal_contraception"}
    ),
    claims=claims,
    read=read,
)
