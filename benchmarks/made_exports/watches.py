"""The exports of Fitbit, Garmin and Oura."""

import struct
from datetime import date

from fitdecode.utils import compute_crc

from benchmarks.made_exports.layout import FilePart, MadeExport, clocks, listed, table

_TAKEOUT = "Takeout/Fitbit/Global Export Data/"
_MINUTES = [
    {"dateTime": f"@us {at}:00", "value": "@n" if "07" < at < "20" and minute % 3 == 0 else "0"}
    for minute, at in enumerate(clocks(0, 24, 1))
]
_FITBIT_NIGHT = {"logId": "#@ms", "dateOfSleep": "@next", "minutesAsleep": 430, "timeInBed": 480} | {
    "startTime": "@dayT23:00:00.000",
    "endTime": "@nextT07:00:00.000",
    "levels": {"summary": {stage: {"count": 4, "minutes": 60} for stage in ("deep", "rem", "wake")}},
}
_FITBIT = [
    listed(_TAKEOUT + "steps-@month-01.json", _MINUTES),
    listed(_TAKEOUT + "calories-@month-01.json", _MINUTES),  # one of the many that Cairn passes over
    listed(_TAKEOUT + "sleep-@month-01.json", [_FITBIT_NIGHT]),
    listed(
        _TAKEOUT + "exercise-@month.json",
        [{"activityName": "Run", "activeDuration": 2_400_000, "startTime": "@us 16:00:00"}],
    ),
    table(
        "Takeout/Fitbit/Heart Rate Variability/Daily Heart Rate Variability Summary - @day.csv",
        {"timestamp": "@nextT00:00:00", "rmssd": "@n.5", "nremhr": 55.5, "entropy": 2.5},
    ),
]
_DASHBOARD = [
    FilePart(
        "fitbit.csv", "Activities\nDate,Steps,Floors,Minutes Sedentary\n", '"@day","@steps","8","700"\n'
    ),
    FilePart(
        "fitbit.csv",
        "\nSleep\nStart Time,End Time,Minutes Asleep,Minutes Awake,Time in Bed\n",
        '"@day 11:00PM","@next 7:00AM","400","80","480"\n',
    ),
]

_GARMIN_NIGHT = {"sleepStartTimestampGMT": "@dayT22:00:00.0", "sleepEndTimestampGMT": "@nextT06:00:00.0"} | {
    f"{stage}SleepSeconds": 7000 for stage in ("deep", "light", "rem", "awake")
}
_GARMIN = [
    listed(
        "DI_CONNECT/UDSFile_@month.json",
        [{"calendarDate": "@day", "totalSteps": "#@steps", "currentDayRestingHeartRate": 55}],
    ),
    listed("DI_CONNECT/@month_sleepData.json", [{"calendarDate": "@next", **_GARMIN_NIGHT}]),
    listed(
        "DI_CONNECT/summarizedActivities.json",
        [{"activityType": "running", "startTimeGmt": "#@ms", "duration": 2_400_000}],
        '[{"summarizedActivitiesExport": [',
        "]}]",
    ),
]


def _fit(day: date) -> bytes:
    """A run of 40 minutes, with a sample for each second."""

    def messages(number: int, fields: list[int], *rows: tuple[int, ...]) -> bytes:
        definition = struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields))
        definition += b"".join(bytes([field, 4, 0x86]) for field in fields)
        return definition + b"".join(struct.pack(f"<B{len(fields)}I", 0, *row) for row in rows)

    start = ((day - date(1989, 12, 31)).days * 24 + 16) * 3600
    samples = ((start + second, 6 * 10**8, 10**8, 300 * second, 3000) for second in range(2400))
    body = messages(0, [0, 4], (4, start)) + messages(20, [253, 0, 1, 5, 73], *samples)
    body += messages(18, [2, 8], (start, 2_400_000))
    data = struct.pack("<BBHI4s", 12, 16, 2000, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


_BED = {"bedtime_start": "@dayT23:00:00+01:00", "bedtime_end": "@nextT07:00:00+01:00"}
_OURA_ACCOUNT = [
    table(
        "sleepmodel.csv",
        {"day": "@next", "type": "long_sleep", **_BED, "total_sleep_duration": "26@n0", "average_hrv": "@n"}
        | {"deep_sleep_duration": 4800, "hrv": '"{""items"": [' + "51.0, " * 95 + '51.0]}"'},
        separator=";",
    ),
    table("dailyactivity.csv", {"id": "@ms", "day": "@day", "steps": "@steps"}, separator=";"),
]
_OURA_JSON = [
    listed("oura.json", [{**_BED, "total": 26_400, "rmssd": 48, "hr_5min": [55] * 96}], '{"sleep": ['),
    listed("oura.json", [{"summary_date": "@day", "steps": "#@steps"}], ', "activity": [', "]}"),
]
_TRENDS = {"date": "@next", "Total Sleep Duration": "26@n0", "Average HRV": "@n", "Steps": "@steps", **_BED}

LAYOUTS = {
    "Fitbit Takeout": MadeExport("hrv_ms", _FITBIT),
    "Fitbit dashboard": MadeExport("sleep_minutes", _DASHBOARD),
    "Garmin account": MadeExport("sleep_minutes", _GARMIN),
    "Garmin Activities.csv": MadeExport(
        "exercise_minutes",
        [table("Activities.csv", {"Activity Type": "Running", "Date": "@day 17:00:00", "Time": "00:@n:00"})],
    ),
    "Garmin FIT": MadeExport("exercise_minutes", [FilePart("@day.fit", "", _fit)], days=7),
    "Oura trends": MadeExport("sleep_minutes", [table("trends.csv", _TRENDS)]),
    "Oura account": MadeExport("sleep_minutes", _OURA_ACCOUNT),
    "Oura JSON": MadeExport("sleep_minutes", _OURA_JSON),
}
