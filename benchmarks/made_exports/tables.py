"""The sources that give only tables."""

from benchmarks.made_exports.layout import MadeExport, clocks, table

_CYCLE = {"Cycle start time": "@day 23:00:00", "Cycle end time": "@next 23:00:00"} | {
    "Cycle timezone": "UTC+01:00"
}
_ASLEEP = {"Sleep onset": "@day 23:00:00", "Wake onset": "@next 07:00:00", "Asleep duration (min)": "4@n"}
_QUESTIONS = ("Have any alcoholic drinks?", "Have any caffeine?", "Share your bed?", "Use breathwork?")
_WHOOP = [
    table("physiological_cycles.csv", {**_CYCLE, "Heart rate variability (ms)": "@n", **_ASLEEP}),
    table("sleeps.csv", {**_CYCLE, **_ASLEEP, "In bed duration (min)": 480}),
    table(
        "workouts.csv",
        {**_CYCLE, "Workout start time": "@next 17:00:00", "Workout end time": "@next 17:@n:00"},
    ),
    table(
        "journal_entries.csv", *({**_CYCLE, "Question text": q, "Answered yes": "true"} for q in _QUESTIONS)
    ),
]
_WITHINGS = [
    table(
        "weight.csv", {"Date": '"@day 07:30:00"', "Weight (kg)": "74.@n", "Fat mass (kg)": 15, "Comments": ""}
    ),
    table(
        "sleep.csv",
        {"from": "@dayT23:00:00+01:00", "to": "@nextT07:00:00+01:00", "light (s)": "15@n0", "deep (s)": 6000}
        | {"rem (s)": 5400, "awake (s)": 1200, "wake up": 2},
    ),
    table("aggregates_steps.csv", {"date": "@day", "value": "@steps"}),
    table(
        "activities.csv",
        {"from": "@dayT17:00:00+01:00", "to": "@dayT17:@n:00+01:00", "Activity type": "Running"}
        | {"Data": '"{""pause_duration"":120,""steps"":4000}"'},
    ),
]
_STRAVA = {"Activity ID": "@ms", "Activity Date": '"@words, 4:00:00 PM"', "Activity Type": "Run"} | {
    "Elapsed Time": "2@n0",
    "Moving Time": 2300,
}
_SLEEP_CYCLE = {"Start": "@day 23:00:00", "End": "@next 07:00:00", "Sleep quality": "@n%"} | {
    "Time in bed (seconds)": 28_800,
    "Time asleep (seconds)": 24_000,
    "Sleep Notes": "Coffee:Worked out",
}
_FIT = [
    table(
        "Takeout/Fit/Daily activity metrics/@day.csv",
        *(
            {"Start time": f"{at}:00.000+01:00", "Move Minutes count": 1, "Step count": "@n"}
            for at in clocks(0, 24, 15)
        ),
    )
]
_GOVEE = (
    {"Timestamp for sample frequency every 15 min": f"@day {at}:00", "Temperature_Celsius": "19.@n"}
    | {"Relative_Humidity": "@n.5"}
    for at in clocks(0, 24, 15)
)
_SENSORPUSH = (
    {"Timestamp": f'"@day {at}"', "Temperature (°F)": '"66.@n"', "Relative Humidity (%)": '"@n.5"'}
    for at in clocks(0, 24, 1)
)
_DIARY = {"date": "@day", "steps": "@steps", "bedtime": "23:@n", "sleep_minutes": "4@n", "tag:sauna": "no"}
_MINUTE_STEPS = ({"time": f"@day {at}", "steps": "@n"} for at in clocks(8, 20, 3))

LAYOUTS = {
    "WHOOP": MadeExport("sleep_minutes", _WHOOP),
    "Withings": MadeExport("sleep_minutes", _WITHINGS),
    "Strava": MadeExport("exercise_minutes", [table("activities.csv", _STRAVA)]),
    "Sleep Cycle": MadeExport("sleep_minutes", [table("sleepdata.csv", _SLEEP_CYCLE, separator=";")]),
    "Google Fit": MadeExport("steps", _FIT, days=180),
    "Govee": MadeExport("bedroom_temp_c", [table("govee.csv", *_GOVEE)], days=90),
    "SensorPush": MadeExport("bedroom_temp_c", [table("sensorpush.csv", *_SENSORPUSH)], days=14),
    "Spreadsheet of days": MadeExport("sleep_minutes", [table("diary.csv", _DIARY)]),
    "Spreadsheet of minutes": MadeExport("steps", [table("steps.csv", *_MINUTE_STEPS)], days=90),
}
