"""What phones give: Apple Health, the two apps that push, photos, and Cairn's own download."""

import io
import json
from datetime import date
from itertools import cycle, pairwise
from random import Random

from PIL import ExifTags, Image

from benchmarks.made_exports.layout import FilePart, MadeExport, clocks, listed

WALKS = clocks(8, 20, 3)
_EDGES = ["@day 23:00", *(f"@next {clock}" for clock in clocks(0, 7, 15))]
STAGES = list(zip(pairwise(_EDGES), cycle(("Core", "Deep", "Core", "REM"))))


def _record(kind: str, unit: str, start: str, end: str, value: object) -> str:
    return (
        f' <Record type="HK{kind}" sourceName="Ann’s Apple Watch" unit="{unit}" value="{value}" '
        f'creationDate="{end}:00 +0100" startDate="{start}:00 +0100" endDate="{end}:00 +0100"/>\n'
    )


_APPLE = [
    *(
        _record("QuantityTypeIdentifierHeartRate", "count/min", f"@day {at}", f"@day {at}", 70)
        for at in WALKS
    ),
    *(
        _record("QuantityTypeIdentifierStepCount", "count", f"@day {start}", f"@day {end}", "@n")
        for start, end in pairwise(clocks(8, 20, 10))
    ),
    *(
        _record(
            "CategoryTypeIdentifierSleepAnalysis", "", *span, f"HKCategoryValueSleepAnalysisAsleep{stage}"
        )
        for span, stage in STAGES
    ),
]
_AUTO_EXPORT = [
    listed(
        "export.json",
        ({"date": f"@day {at}:00 +0100", "qty": 31.5, "source": "Apple Watch|iPhone"} for at in WALKS),
        '{"data": {"metrics": [{"name": "step_count", "units": "count", "data": [',
        "]},",
    ),
    listed(
        "export.json",
        (
            {
                "startDate": f"{start}:00 +0100",
                "endDate": f"{end}:00 +0100",
                "value": stage,
                "source": "Watch",
            }
            for (start, end), stage in STAGES
        ),
        '{"name": "sleep_analysis", "units": "hr", "data": [',
        "]}],",
    ),
    listed(
        "export.json",
        [{"name": "Run", "start": "@day 17:00:00 +0100", "end": "@day 17:40:00 +0100", "duration": 2400}],
        '"workouts": [',
        "]}}",
    ),
]


def _span(start: str, end: str) -> dict[str, str]:
    return {"start_time": f"{start.replace(' ', 'T')}:00Z", "end_time": f"{end.replace(' ', 'T')}:00Z"}


_NIGHT = {
    "session_end_time": "@nextT06:45:00Z",
    "duration_seconds": 27_900,
    "stages": [{"stage": stage.replace("Core", "light"), **_span(*span)} for span, stage in STAGES],
}
_WEBHOOK = [
    listed(
        "push.json",
        ({"count": 31, **_span(f"@day {start}", f"@day {end}")} for start, end in pairwise(WALKS)),
        '{"timestamp": "2026-01-01T00:00:00Z", "app_version": "1.0.0", "steps": [',
    ),
    listed("push.json", [_span("@day 17:00", "@day 17:40")], ', "exercise": ['),
    listed("push.json", [_NIGHT], ', "sleep": [', "]}"),
]
_OWN_LINES: list[dict[str, object]] = [
    {"type": "series", "metric": "steps", "readings": [[f"@dayT{at}:00+01:00", 60, 31] for at in WALKS]},
    {"type": "sleep", "start": "@dayT23:00:00+01:00", "end": "@nextT07:00:00+01:00"}
    | {"values": {"sleep_minutes": 450, "deep_minutes": 80}},
    {"type": "daily", "date": "@day", "values": {"resting_hr": 55}},
]
_DOWNLOAD = FilePart(
    "events.jsonl",
    '{"cairn_download": 1, "source_order": {}, "excluded": []}\n',
    "".join(json.dumps({"source": "fitbit", "device": "", **line}) + "\n" for line in _OWN_LINES),
)


def _photo(day: date) -> bytes:
    tags, picture = Image.Exif(), io.BytesIO()
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{day:%Y:%m:%d} 19:30:00"}
    Image.new("RGB", (8, 8)).save(picture, "JPEG", exif=tags.tobytes())
    return picture.getvalue() + Random(0).randbytes(500_000)  # as hard to pack as a picture


LAYOUTS = {
    "Apple Health": MadeExport(
        "sleep_minutes",
        [FilePart("apple_health_export/export.xml", "<HealthData>\n", "".join(_APPLE), "</HealthData>\n")],
    ),
    "Health Auto Export": MadeExport("sleep_minutes", _AUTO_EXPORT, days=90),
    "HC Webhook": MadeExport("sleep_minutes", _WEBHOOK, days=90),
    "Cairn download": MadeExport("steps", [_DOWNLOAD], days=180),
    # A meal shows in a day only beside a bedtime.
    "Meal photos": MadeExport(
        "meal_to_bed_minutes",
        [FilePart("@day.jpg", "", _photo), FilePart("bedtimes.csv", "date,bedtime\n", "@day,23:00\n")],
        days=14,
    ),
}
