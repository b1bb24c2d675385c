import csv
import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from accounts.kinds import Kind
from devices.events import Daily
from devices.merging.sports import MIXED, OTHER, kind_of_sport
from devices.metrics import CYCLING, DISTANCES, RUNNING, WALKING
from devices.reading.report import Answers, Report
from devices.sources import OWN
from tests.devices.days import days_from
from tests.devices.merging.events import column, march, merged, workout
from tests.reference import reference

SPORTS = {
    RUNNING: "Run|TrailRun|Virtual Run|treadmill_running|Outdoor Run|Treadmill|Laufen|Lauf|Course à pied"
    "|Carrera|Corsa|Corrida|Hardlopen|Löpning|Løb|Løping|Bieganie|Futás|Laufbandtraining",
    CYCLING: "Ride|EBikeRide|E-Bike Ride|VirtualRide|road_biking|Outdoor Bike|Cycling|Radfahren|Radfahrt"
    "|Sortie vélo|Ciclismo|Bici da corsa|Fietsen|Cykling|Kolarstwo",
    WALKING: "Walk|Hike|hiking|Treadmill walk|Gehen|Wanderung|Marche à pied|Caminar|Camminata|Wandelen",
    OTHER: "Pool Swim|Rowing|Rower|NordicSki|Skilanglauf|Eislaufen|Narciarstwo biegowe|motorcycling|Crossfit"
    "|horseback_riding|Golf",
    MIXED: "multi_sport|SwimBikeRun|Triathlon",
    "": "|Other|Workout|Juoksu|Crunches",
}


def did(sport, start, minutes, km=None):
    return replace(workout(start, minutes), sport=sport, metres=km and km * 1000)


def distances(**events):
    return tuple(merged(**events)[march(4)].values.get(name) for name in DISTANCES)


@pytest.mark.parametrize("kind", SPORTS)
def test_a_sport_is_known_as_each_vendor_writes_it(kind):
    assert [sport for sport in SPORTS[kind].split("|") if kind_of_sport(sport, True) != kind] == []


def test_runs_add_up_and_a_ride_is_no_run():
    day = [
        did("Run", "04 07:00", 30, 5),
        did("Ride", "04 12:00", 60, 25),
        did("TrailRun", "04 18:00", 40, 6.5),
    ]
    assert distances(strava=day) == (11.5, 25, 0)
    assert distances(strava=[did("Weight Training", "04 07:00", 30)]) == (0, 0, 0)


def test_one_run_from_two_sources_counts_once():
    whole = [did("Run", "04 07:00", 60, 12)]
    assert distances(garmin=[did("running", "04 07:01", 58, 11.8)], strava=whole) == (11.8, 0, 0)
    assert distances(garmin=[did("running", "04 07:00", 20, 4)], strava=whole) == (12, 0, 0)
    assert distances(garmin=[did("other", "04 07:00", 60)], strava=whole) == (12, 0, 0)
    assert distances(garmin=[did("cycling", "04 07:00", 60, 12)], strava=whole) == (0, 12, 0)


@pytest.mark.parametrize("km", [None, 60])
def test_a_run_with_no_distance_or_that_of_a_car_makes_the_day_unknown(km):
    assert distances(strava=[did("Run", "04 07:00", 30, 5), did("Run", "04 18:00", 30, km)]) == (None, 0, 0)


def test_a_workout_that_may_have_been_a_run_is_no_zero():
    assert distances(zepp=[did("", "04 07:00", 30, 5)]) == (None, None, None)
    race = [did("multi_sport", "04 07:00", 120, 51), did("cycling", "04 07:25", 65, 40)]
    assert distances(garmin=race) == (None, None, None)


def test_logging_a_run_by_hand_as_well_does_not_lose_its_distance():
    assert distances(garmin=[did("running", "04 07:00", 40, 8)], **{OWN: [workout("04 07:30", 45)]})[0] == 8


def test_a_typed_distance_beats_a_watchs_zero_whatever_the_order():
    events = {"garmin": [did("yoga", "04 07:00", 30)], "spreadsheet": [Daily(march(4), {RUNNING: 7})]}
    assert column(RUNNING, {Kind.ACTIVITY: ["garmin"]}, **events) == {4: 7}


@pytest.mark.parametrize(
    ("header", "cell", "mapped", "km"),
    [
        ("running_km", "10", "", 10),
        ("Running distance (mi)", "10", "", 16.09),
        ("Running (m)", "5000", "", 5),
        ("Running distance", "3.1 miles", "", 4.99),
        ("Running distance", "10", "", None),
        ("Running distance", "10", "running_km", 10),
        ("Far", "10", "running_mi", 16.09),
    ],
)
def test_a_spreadsheets_distance_needs_a_unit(tmp_path, header, cell, mapped, km):
    (path := tmp_path / "log.csv").write_text(f"date,steps,{header}\n2026-03-04,900,{cell}\n")
    report, answers = Report(), Answers(columns={header: mapped} if mapped else {})
    assert days_from(path, report=report, answers=answers)[march(4)].get(RUNNING) == km
    assert [each.name for each in report.unknown_columns] == ([] if km else [header])


def test_apples_workouts_in_miles_and_metres_are_stored_in_km(tmp_path):
    def element(sport, hour, total="", inside=""):
        times = f'startDate="2026-03-04 {hour}:00:00 +0100" endDate="2026-03-04 {hour}:50:00 +0100"'
        return (
            f'<Workout workoutActivityType="HKWorkoutActivityType{sport}" {times} {total}>{inside}</Workout>'
        )

    ridden = '<WorkoutStatistics type="HKQuantityTypeIdentifierDistanceCycling" sum="20500" unit="m"/>'
    both = element("Running", 10, 'totalDistance="5" totalDistanceUnit="mi"') + element(
        "Cycling", 15, "", ridden
    )
    (path := tmp_path / "export.xml").write_text(f"<HealthData>{both}</HealthData>")
    assert [days_from(path)[march(4)][name] for name in DISTANCES] == [8.05, 20.5, 0]


def total(days, name):
    return sum(values.get(name, 0) for values in days.values())


def test_a_real_garmin_export_gives_the_sums_of_its_file():
    folder = reference("exports", "garmin", "a")
    (listed,) = json.loads(next(folder.rglob("*summarizedActivities.json")).read_text())
    km = Counter()
    for each in listed["summarizedActivitiesExport"]:
        km[each["activityType"]] += each.get("distance", 0) / 100_000
    days = days_from(folder, "UTC")
    assert total(days, RUNNING) == pytest.approx(km["running"] + km["treadmill_running"], abs=0.1)
    assert total(days, WALKING) == pytest.approx(km["walking"] + km["hiking"], abs=0.3)


def test_a_real_strava_export_gives_each_days_running():
    path, km = reference("exports", "strava", "a", "activities.csv"), Counter()
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):  # of two columns of one name it keeps the last, which is in metres
            if row["Activity Type"] == "Run":
                day = datetime.strptime(row["Activity Date"], "%b %d, %Y, %I:%M:%S %p").replace(tzinfo=UTC)
                km[day.date()] += float(row["Distance"]) / 1000
    days = days_from(path, "UTC")
    assert {day: values[RUNNING] for day, values in days.items() if values.get(RUNNING)} == pytest.approx(
        dict(km), abs=0.01
    )
