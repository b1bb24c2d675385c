"""Samsung Health, Zepp, Health Connect, the diary apps, and the lists that other apps give as CSV."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.made_exports.layout import FilePart, MadeExport, clocks, table

MINUTE, HOUR = 60_000, 3_600_000


def _samsung(kind: str, *rows: Mapping[str, object]) -> FilePart:
    part = table(f"com.samsung.{kind}.csv", *({**row, "time_offset": "UTC+0100"} for row in rows))
    return part._replace(
        head=f"com.samsung.{kind},6307003,7\n{part.head}", day=str(part.day).replace("\n", ",\n")
    )


_EDGES = [f"@next {at}:00.000" for at in [*clocks(0, 7, 6), "07:00"]]
_SAMSUNG = [
    _samsung(
        "shealth.sleep",
        {"start_time": _EDGES[0], "end_time": _EDGES[-1], "efficiency": 90, "datauuid": "@ms"},
    ),
    _samsung(
        "health.sleep_stage",
        *(
            {
                "start_time": start,
                "end_time": end,
                "stage": 40001 + n % 4,
                "sleep_id": "@ms",
                "datauuid": f"@ms-{n}",
            }
            for n, (start, end) in enumerate(pairwise(_EDGES))
        ),
    ),
    _samsung(
        "shealth.step_daily_trend",
        *({"source_type": n, "count": "@steps", "day_time": "@ms"} for n in (-2, 0)),
    ),
    _samsung(
        "shealth.exercise",
        {"start_time": "@day 16:00:00", "end_time": "@day 17:00:00", "duration": "3@n0000"},
    ),
    _samsung("health.weight", {"start_time": "@day 07:30:00.000", "weight": "74.@n"}),
]
_ZEPP = [
    table(
        "SLEEP/SLEEP_1700000000000.csv",
        {"date": "@next", "deepSleepTime": "@n", "shallowSleepTime": 300, "wakeTime": 20}
        | {"start": "@day 22:00:00+0000", "stop": "@next 06:00:00+0000", "REMTime": 90, "naps": ""},
    ),
    table("ACTIVITY/ACTIVITY_1700000000000.csv", {"date": "@day", "steps": "@steps", "runDistance": 0}),
    table(
        "ACTIVITY_MINUTE/ACTIVITY_MINUTE_1700000000000.csv",
        *({"date": "@day", "time": at, "steps": "@n"} for at in clocks(8, 20, 3)),
    ),
]
_MI_NIGHT = '"{""bedtime"":@at+420,""wake_up_time"":@at+900,""sleep_light_duration"":4@n}"'
_MI_FITNESS = (
    {"Uid": 1, "Sid": "band", "Key": key, "Time": f"@at+{minute}", "Value": value}
    for key, minutes, value in (
        ("sleep", [900], _MI_NIGHT),
        ("steps", range(240), '"{""steps"":@n}"'),
        ("heart_rate", range(0, 1440, 10), '"{""bpm"":@n}"'),
    )
    for minute in minutes
)
_AUTOSLEEP = {"ISO8601": "@nextT20:59:59+01:00", "bedtime": "@day 23:00:00", "waketime": "@next 07:00:00"} | {
    "inBed": "07:00:00",
    "asleep": "06:@n:00",
    "tags": "Coffee",
}
_MOVEMENT = clocks(0, 7, 2)
_SLEEP_AS_ANDROID = (
    "Id,Tz,From,To,Sched,Hours,Rating,Comment,Framerate,Snore,Noise,Cycles,DeepSleep,LenAdjust,Geo,"
    f"{','.join(_MOVEMENT)}\n@ms,Europe/Berlin,@day 23:00,@next 7:00,,8.0,3.5,#sport,10000,0,0.1,5,0.5,-@n,,"
    f"{','.join(f'0.@ms{n}' for n, _ in enumerate(_MOVEMENT))}\n"
    f"{',' * 13}{','.join('1.@ms' for _ in _MOVEMENT)}\n"
)
_DAYLIO = (
    {
        "full_date": "@day",
        "time": at,
        "mood": "good",
        "activities": "work | friends | hobby @n",
        "note": "Day @ms",
    }
    for at in ("13:00", "21:00")
)
_FOODS = (
    {"Day": "@day", "Time": at, "Food Name": "Food @n", "Amount": "1 cup", "Energy (kcal)": "1@n"}
    | {"Caffeine (mg)": "@n", "Alcohol (g)": 0}
    for at in clocks(7, 21, 45)
)
_GARMIN_SLEEP = {"Date": "@next", "Score": "@n", "Resting Heart Rate": "@n", "Body Battery": 50} | {
    "Duration": "6h @nmin",
    "Bedtime": "11:00 PM",
    "Wake Time": "7:00 AM",
}
_AUTO_EXPORT = {
    "Date/Time": "@day 00:00:00",
    "Step Count (steps)": "@steps",
    "Sleep Analysis [Total] (hr)": "7.@n",
}


def write_database(path: Path, tables: Mapping[str, tuple[str, Iterable[tuple[object, ...]]]]) -> Path:
    """Each table's columns, separated by commas, and its rows."""
    with closing(sqlite3.connect(path)) as database, database:
        for name, (columns, rows) in tables.items():
            database.execute(f"CREATE TABLE {name} ({columns})")
            database.executemany(f"INSERT INTO {name} VALUES (?{', ?' * columns.count(',')})", rows)
    return path


class HealthConnect(MadeExport):
    """A watch's and a phone's steps, a night in stages, and its HRV."""

    def write(self, folder: Path, days: int, ends_ago: int = 2) -> Path:
        last = (date.today() - timedelta(ends_ago) - date(1970, 1, 1)).days
        noons = [(day * 24 + 12) * HOUR for day in range(last - days + 1, last + 1)]
        span = "app_info_id, start_time, start_zone_offset, end_time, end_zone_offset"
        walks = (
            (app, noon + n * 5 * MINUTE) for noon in noons for app in (1, 2) for n in range(-48, 96, app)
        )
        stages = ((noon, noon + 11 * HOUR + n * 6 * MINUTE, n) for noon in noons for n in range(70))
        tables = {
            "application_info_table": ("row_id, package_name", [(1, "a.watch"), (2, "a.phone")]),
            "steps_record_table": (f"{span}, count", ((app, at, 0, at + MINUTE, 0, 40) for app, at in walks)),
            "sleep_session_record_table": (
                f"row_id, {span}",
                ((at, 1, at + 11 * HOUR, 0, at + 18 * HOUR, 0) for at in noons),
            ),
            "sleep_stages_table": (
                "parent_key, stage_start_time, stage_end_time, stage_type",
                ((noon, at, at + 6 * MINUTE, 4 + n % 4) for noon, at, n in stages),
            ),
            "heart_rate_variability_rmssd_record_table": (
                "app_info_id, time, zone_offset, heart_rate_variability_millis",
                ((1, noon + 11 * HOUR + n * 10 * MINUTE, 0, 45) for noon in noons for n in range(42)),
            ),
        }
        folder.mkdir(parents=True)
        path = write_database(folder / "health_connect_export.db", tables)
        with ZipFile(folder / "export.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(path, path.name)
        path.unlink()
        return folder / "export.zip"


LAYOUTS = {
    "Samsung Health": MadeExport("sleep_minutes", _SAMSUNG),
    "Zepp": MadeExport("sleep_minutes", _ZEPP),
    "Mi Fitness": MadeExport("sleep_minutes", [table("fitness_data.csv", *_MI_FITNESS)]),
    "Health Connect": HealthConnect("sleep_minutes", []),
    "AutoSleep": MadeExport("sleep_minutes", [table("AutoSleep.csv", _AUTOSLEEP)]),
    "Sleep as Android": MadeExport("sleep_minutes", [FilePart("sleep-export.csv", "", _SLEEP_AS_ANDROID)]),
    "Daylio": MadeExport("mood", [table("daylio.csv", *_DAYLIO)]),
    "Cronometer": MadeExport("caffeine_mg", [table("servings.csv", *_FOODS)]),
    "Garmin's Sleep.csv": MadeExport("sleep_minutes", [table("Sleep.csv", _GARMIN_SLEEP)]),
    "Health Auto Export's CSV": MadeExport("steps", [table("HealthAutoExport.csv", _AUTO_EXPORT)]),
}
