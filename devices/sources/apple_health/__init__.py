"""Apple Health's export.xml, under any of its translated names."""

import re

from devices.reading.source import File, Source
from devices.sources.apple_health.samples import read

_ROOT = re.compile(rb"<(?:!DOCTYPE\s+)?HealthData[\s>\[]")


def claims(file: File) -> bool:
    return file.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and bool(_ROOT.search(file.head))


SOURCE = Source(
    name="apple_health",
    label="Apple Health",
    how_to="In the Health app on your iPhone, tap your picture, then Export All Health Data. "
    "Save export.zip to Files and upload it as it is.",
    rank=45,  # it also holds copies of other vendors' data, which their own exports give more fully
    metrics=frozenset(
        {"steps", "steps_morning", "steps_afternoon", "steps_evening", "floors", "weight_kg"}
        | {"exercise_minutes", "late_exercise_minutes", "resting_hr", "hrv_ms"}
        | {"caffeine_mg", "late_caffeine_mg", "alcohol_drinks", "meal_to_bed_minutes", "eaten_kcal"}
        | {"bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "awake_minutes", "awakenings"}
        | {"sleep_latency_minutes", "deep_minutes", "rem_minutes", "sleep_efficiency_pct"}
        | {"nap_minutes", "time_awake_minutes"}
        | {"period", "hormonal_contraception"}
    ),
    claims=claims,
    read=read,
)
