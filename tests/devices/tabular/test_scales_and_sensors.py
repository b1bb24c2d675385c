"""Google Fit, Withings and the room sensors."""

import pytest

from tests.devices.tabular.reader import MARCH_4, MARCH_5, MARCH_6, clock

FIT_SUMMARY = (
    "Date,Move Minutes count,Step count,Average weight (kg),Walking duration (ms)\n"
    "2026-03-04,40,4292,,600000\n2026-03-05,,,64.4,\n"
)
FIT_DAY = "Start time,End time,Move Minutes count,Step count\n08:00:00.000+01:00,08:15:00.000+01:00,9,4000\n"


def test_google_fit_gives_steps_and_weight_and_no_exercise(read):
    assert read(FIT_SUMMARY) == {MARCH_4: {"steps": 4292}, MARCH_5: {"weight_kg": 64.4}}


def test_google_fit_quarter_hours_do_not_add_to_the_days_total(read):
    days = read(
        {"Daily activity metrics.csv": FIT_SUMMARY, "2026-03-04.csv": FIT_DAY, "2026-03-06.csv": FIT_DAY}
    )
    assert (days[MARCH_4]["steps"], days[MARCH_6]["steps"], days[MARCH_6]["steps_morning"]) == (
        4292,
        4000,
        4000,
    )


@pytest.mark.parametrize(("unit", "weights"), [("kg", (79, 81)), ("lb", (174.17, 178.57))])
def test_withings_weighings_of_one_day_are_averaged(read, unit, weights):
    rows = "".join(f'"2026-03-04 0{hour}:09:03",{weight},,\n' for hour, weight in enumerate(weights, 7))
    days = read(f'Date,"Weight ({unit})","Fat mass ({unit})",Comments\n' + rows)
    assert days[MARCH_4] == pytest.approx({"weight_kg": 80}, abs=0.01)


def test_a_withings_account_export_gives_nights_steps_and_workouts(read):
    days = read(
        {
            "sleep.csv": 'from,to,"light (s)","deep (s)","rem (s)","awake (s)",'
            '"wake up","Duration to sleep (s)"\n'
            "2026-03-04T23:00:00+01:00,2026-03-05T07:00:00+01:00,14400,6000,6600,1800,2,600\n",
            "aggregates_steps.csv": "date,value\n2026-03-04,8000\n2026-03-05,0\n",
            "aggregates_distance.csv": "date,value\n2026-03-04,6100\n",
            "activities.csv": 'from,to,Timezone,"Activity type",Data\n2026-03-04T12:00:00+01:00,'
            '2026-03-04T12:40:00+01:00,Europe/Berlin,Running,"{""steps"":1,""pause_duration"":300}"\n',
        }
    )
    night = {
        "bedtime": clock("23:00"),
        "sleep_minutes": 450,
        "in_bed_minutes": 480,
        "sleep_latency_minutes": 10,
    }
    assert days[MARCH_4].items() >= (night | {"awakenings": 2, "steps": 8000, "exercise_minutes": 35}).items()
    assert list(days) == [MARCH_4]
    assert read.report.unknown_columns == []


def test_a_withings_night_with_a_spoilt_stage_is_skipped_and_not_shortened(read):
    rows = [
        f"2026-03-0{day}T23:00,2026-03-0{day + 1}T07:00,14400,6000,{rem}"
        for day, rem in ((3, "#VALUE!"), (4, ""))
    ]
    days = read("\n".join(["from,to,light (s),deep (s),rem (s)", *rows, ""]))
    assert {day: values["sleep_minutes"] for day, values in days.items()} == {MARCH_4: 340}
    assert "table.csv, row 2 (#VALUE!)" in read.skipped


@pytest.mark.parametrize(
    ("header", "night", "day"),
    [
        ('"Timestamp","Temperature (°F)","Relative Humidity (%)"', "68.0000", "41"),
        ('"Timestamp","Temperature (°C)","Relative Humidity (%)"', "20.0000", "5"),
        (
            "\ufeffTimestamp for sample frequency every 60 min min,Temperature_Fahrenheit,Relative_Humidity",
            "68",
            "41",
        ),
        ("Timestamp for sample frequency every 1 min, Temperature_Celsius,Relative_Humidity", "20", "5"),
        (
            "Zeitstempel für Abtastfrequenz alle 15 min min,"
            "Temperatur_Celsius (kalibriert -0.9 C),Luftfeuchtigkeit",
            "20",
            "5",
        ),
    ],
)
def test_a_room_sensor_gives_the_night_in_celsius_on_the_date_before(read, header, night, day):
    rows = "".join(f'"2026-03-05 0{hour}:00","{night}","45.0000"\n' for hour in range(6))
    days = read(f'{header}\n"2026-03-04 14:00","{day}","90"\n{rows}')
    assert days == {MARCH_4: {"bedroom_temp_c": 20, "bedroom_humidity_pct": 45}}
