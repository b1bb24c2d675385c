"""FIT activity files. Only the summary of each session is kept: no route, and no single heartbeats."""

import io
import re
import struct
from collections.abc import Collection, Iterator
from datetime import datetime, tzinfo
from typing import Any

from devices.clocks import after
from devices.events import Event, Workout
from devices.reading.archive import MB
from devices.reading.report import Unreadable
from devices.reading.source import Context, File
from devices.reading.workout_facts import number
from devices.sources.garmin.account import zone_at

MAX_FIT_BYTES = 50 * MB  # a whole day's activity is about 5 MB
_STRAVA_TRACK = re.compile(r"/activities/\d+\.fit$")  # its archive lists these workouts itself


def claims(file: File) -> bool:
    return file.head[8:12] == b".FIT" and not _STRAVA_TRACK.search(file.name)


def read(file: File, context: Context, known: Collection[int]) -> Iterator[Event]:
    """`known` holds the starts of workouts that are already read, in minutes since 1970."""
    messages = list(_summaries(file, known))
    zone: tzinfo = context.timezone
    for name, fields in messages:
        utc, local = fields.get("timestamp"), fields.get("local_timestamp")
        if name == "activity" and isinstance(utc, datetime) and isinstance(local, datetime):
            zone = zone_at(utc, local.replace(tzinfo=utc.tzinfo) - utc, context.timezone)
    for name, fields in messages:
        if name == "session":
            start, elapsed = fields["start_time"].astimezone(zone), fields.get("total_elapsed_time")
            active = fields.get("total_timer_time") or elapsed or 0
            yield Workout(
                start,
                after(start, elapsed or active),
                active / 60,
                str(fields.get("sport") or ""),
                "fit",
                metres=number(fields.get("total_distance")),
                heart_rate=number(fields.get("avg_heart_rate")),
                load=number(fields.get("training_load_peak")),
                effort=number(fields.get("workout_rpe"), 0.1),
            )


def _summaries(file: File, known: Collection[int]) -> Iterator[tuple[str, dict[str, Any]]]:
    import fitdecode

    if file.size > MAX_FIT_BYTES:
        raise Unreadable(f"{file.name} is over {MAX_FIT_BYTES // MB} MB, the limit for a FIT file.")
    with file.open() as stream:
        data = io.BytesIO(stream.read())
    whole = False
    try:
        for frame in fitdecode.FitReader(
            data, error_handling=fitdecode.ErrorHandling.IGNORE, check_crc=fitdecode.CrcCheck.RAISE
        ):
            if frame.frame_type in (fitdecode.FIT_FRAME_HEADER, fitdecode.FIT_FRAME_CRC):
                whole = frame.frame_type == fitdecode.FIT_FRAME_CRC  # several files may be chained
            if frame.frame_type != fitdecode.FIT_FRAME_DATA or frame.name not in (
                "file_id",
                "session",
                "activity",
            ):
                continue
            fields = {field.name: field.value for field in frame.fields}
            if frame.name == "file_id" and not _is_new_activity(fields, known):
                return  # decoding is slow, and an account export has thousands of these
            yield frame.name, fields
    except (fitdecode.FitError, struct.error, AssertionError) as error:
        if not whole:  # some watches write stray bytes after the checksum
            raise Unreadable(f"{file.name} is damaged or cut off.") from error


def _is_new_activity(file_id: dict[str, Any], known: Collection[int]) -> bool:
    created = file_id.get("time_created")
    repeated = isinstance(created, datetime) and round(created.timestamp() / 60) in known
    return file_id.get("type", "activity") == "activity" and not repeated
