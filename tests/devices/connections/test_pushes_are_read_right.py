import json
from itertools import pairwise

import pytest

from tests.devices.connections.phones import ANDROID, IPHONE, Phone, march, metric, quantities, stages, values
from tests.reference import reference


@pytest.fixture
def iphone(member):
    return Phone(member, IPHONE)


@pytest.fixture
def android(member):
    return Phone(member, ANDROID)


def sample(app, name):
    return json.loads(reference("vendors", app, f"{name}.json").read_text())


def holds(member, day, **expected):
    found = member.days.get(date=day).values
    assert {name: found.get(name) for name in expected} == expected


@pytest.mark.parametrize("clock", ["9:05:00\u202fpm", "9:05:00\u202fPM", "9:05:00 pm", "21:05:00"])
def test_either_clock_is_read(member, iphone, clock):
    iphone.send(metric("step_count", "count", {"date": f"2026-03-04 {clock} +0100", "qty": 120}))
    holds(member, "2026-03-04", steps=120, steps_evening=120)


def test_fractions_of_steps_are_added_before_they_are_rounded(member, iphone):
    points = ({"date": f"2026-03-04 09:00:0{second} +0100", "qty": 1.4} for second in range(10))
    iphone.send(metric("step_count", "count", *points))
    assert values(member, "steps") == {"2026-03-04": 14}


def test_a_minute_that_phone_and_watch_both_counted_counts_once(member, iphone):
    walks = [("04 09:00", 95, "iPhone"), ("04 09:00", 100, "Apple\u00a0Watch"), ("04 18:00", 40, "iPhone")]
    iphone.send(
        metric("step_count", "count", *({"date": march(a), "qty": q, "source": s} for a, q, s in walks))
    )
    assert values(member, "steps") == {"2026-03-04": 140}


def test_the_hour_that_comes_twice_counts_twice(member, iphone):
    points = ({"date": f"2025-10-26 02:30:00 {offset}", "qty": 10} for offset in ("+0200", "+0100"))
    iphone.send(metric("step_count", "count", *points))
    assert values(member, "steps") == {"2025-10-26": 20}


def test_units_are_the_members_own(member, iphone):
    iphone.send(quantities("weight_body_mass", "lb", {"04 07:00": 154.32}))
    iphone.send(quantities("caffeine", "g", {"04 08:00": 0.1, "04 17:00": 0.06}))
    iphone.send(quantities("dietary_energy", "kJ", {"04 19:00": 2500, "04 22:00": 100}))
    iphone.send(quantities("resting_heart_rate", "count/min", {"05 00:01": 54}))
    iphone.send(quantities("heart_rate_variability", "ms", {"05 02:00": 40, "05 15:00": 20}))
    iphone.send(stages(("Apple Watch", "Kern", "04 23:00", "05 06:00")))
    holds(member, "2026-03-04", weight_kg=70, caffeine_mg=160, late_caffeine_mg=60, meal_to_bed_minutes=240)
    holds(member, "2026-03-04", resting_hr=54, hrv_ms=40, sleep_minutes=420)


def test_the_apps_other_names_are_read(member, iphone):
    iphone.send(quantities("weight_&_body_mass", "kg", {"04 07:00": 70}))
    iphone.send(quantities("alcohol_consumption", "count", {"04 20:00": 2}))
    iphone.send(
        stages(("Watch", "Léger", "04 23:00", "05 04:00"), ("Watch", "Paradoxal", "05 04:00", "05 06:00"))
    )
    holds(member, "2026-03-04", weight_kg=70, alcohol_drinks=2, sleep_minutes=420, rem_minutes=120)


def test_a_diarys_total_at_midnight_is_no_late_coffee_of_the_day_before(member, iphone):
    drinks = [("04 00:00", 272, "MyNetDiary"), ("06 09:10", 95, "Health")]
    iphone.send(metric("caffeine", "mg", *({"date": march(a), "qty": q, "source": s} for a, q, s in drinks)))
    assert values(member, "caffeine_mg") == {"2026-03-04": 272, "2026-03-06": 95}


STAGED = {"core": 4, "deep": 1, "rem": 1.5, "awake": 0.5}


@pytest.mark.parametrize(
    ("hours", "asleep", "deep", "in_bed"),
    [
        (STAGED | {"asleep": 1}, 450, 60, None),  # one hour has no stage
        (STAGED | {"asleep": 1, "totalSleep": 7.5}, 450, 60, None),
        (STAGED | {"asleep": 7, "totalSleep": 13.5}, 390, 60, None),  # a block lies over its own stages
        (STAGED | {"asleep": 1, "source": "Watch|App"}, 390, 60, None),
        ({"core": 1, "deep": 0.5, "asleep": 7.5, "source": "Watch|App"}, 450, None, None),  # a flat battery
        ({"asleep": 7, "inBed": 8.25}, 420, None, 495),
        ({"asleep": 7, "inBed": 16.5}, 420, None, None),  # two sources' times, added up
    ],
)
def test_a_summarised_night_counts_each_hour_once(member, iphone, hours, asleep, deep, in_bed):
    night = {"sleepStart": march("04 23:00"), "sleepEnd": march("05 07:00")}
    iphone.send(metric("sleep_analysis", "hr", night | hours))
    holds(member, "2026-03-04", sleep_minutes=asleep, deep_minutes=deep, in_bed_minutes=in_bed)


def test_a_night_with_an_unknown_stage_is_reported_and_not_shortened(member, iphone):
    body = stages(("Watch", "Essentiel", "04 23:00", "05 03:00"), ("Watch", "REM", "05 03:00", "05 05:00"))
    assert "Essentiel" in iphone.post(body).json()["detail"]
    assert not member.days.exists()


def test_androids_test_button_stores_nothing(member, android):
    steps = [{"count": 5000, "start_time": "2026-03-04T00:00:00Z", "end_time": "2026-03-04T10:00:00Z"}]
    assert "test arrived" in android.send({"timestamp": "", "test": True, "steps": steps})["remarks"][0]
    assert not member.events.exists()


@pytest.mark.parametrize("name", ["made-v2-summarised", "made-v2-unsummarised"])
@pytest.mark.parametrize("workouts", ["made-v1-workouts", "made-v2-workouts"])
def test_the_iphone_samples_give_their_night_and_workout(member, iphone, name, workouts):
    iphone.send(sample(IPHONE, name))
    iphone.send(sample(IPHONE, workouts))
    holds(member, "2026-03-04", sleep_minutes=435, deep_minutes=60, rem_minutes=105, awake_minutes=15)
    holds(member, "2026-03-04", exercise_minutes=40, steps=120 if "unsummarised" in name else 8212)


def test_a_real_export_grouped_by_day_claims_no_times(member, iphone):
    remarks = iphone.send(sample(IPHONE, "real-daily"))["remarks"]
    # 3.975 + 0.9333 + 1.275 hours of stages; a second app's 6.18 hours are the same night.
    holds(
        member, "2024-04-18", sleep_minutes=371, bedtime=22 * 60 + 58, caffeine_mg=272, late_caffeine_mg=None
    )
    holds(member, "2024-04-17", resting_hr=65, hrv_ms=None, meal_to_bed_minutes=None)
    holds(member, "2024-03-03", sleep_minutes=410.5, in_bed_minutes=None)
    assert "Group by minute" in remarks[0]


def test_the_android_samples_give_their_days(member, android):
    for name in ("made-morning", "made-evening", "made-morning", "made-test-button"):
        android.send(sample(ANDROID, name))
    assert values(member, "steps") == {"2026-03-04": 8212, "2026-03-05": 6950}
    holds(member, "2026-03-04", bedtime=23 * 60 + 15, sleep_minutes=435, in_bed_minutes=450, deep_minutes=60)
    holds(member, "2026-03-04", resting_hr=56, hrv_ms=48, exercise_minutes=40)


def test_spaces_around_a_name_or_a_unit_lose_nothing(member, iphone):
    iphone.send(quantities(" step_count ", "count ", {"04 09:00": 40}))
    assert values(member, "steps") == {"2026-03-04": 40}


@pytest.mark.parametrize(
    ("awake", "light", "deep"),
    [
        ("despierta", "Dormida", "Sueño profundo"),
        ("eveille", "leger", "Profond"),
        ("Acordada", "Sono leve", "sono profundo"),
    ],
)
def test_stages_are_read_in_any_gender_and_without_accents(member, iphone, awake, light, deep):
    times = [(light, "04 23:00", "05 03:00"), (awake, "05 03:00", "05 03:30"), (deep, "05 03:30", "05 05:00")]
    iphone.send(stages(*(("Watch", *part) for part in times), ("App", "Dösen", "04 23:00", "05 01:00")))
    holds(member, "2026-03-04", sleep_minutes=330, deep_minutes=90, awake_minutes=30)


def test_the_apps_other_spellings_of_fields_are_read(member, iphone):
    iphone.send(metric("resting_heart_rate", "bpm", {"date": march("05 00:01"), "bpm": 54}))
    iphone.send(
        metric(
            "sleep_analysis", "hr", {"start": march("04 23:00"), "end": march("05 06:00"), "value": "Core"}
        )
    )
    iphone.send(
        metric("step_count", "count", {"start": march("04 09:00"), "end": march("04 09:01"), "qty": 40})
    )
    holds(member, "2026-03-04", resting_hr=54, sleep_minutes=420, steps=40)


SCRAPS = [
    ("04 22:50", "04 23:05"),
    ("04 23:50", "05 00:10"),
    ("05 01:00", "05 01:10"),
    ("05 02:00", "05 02:04"),
]


@pytest.mark.parametrize("phone", ["iPhone", "Watch"])
@pytest.mark.parametrize(("last", "bedtime"), [([], 155), ([("05 02:25", "05 09:00")], 145)])
def test_a_phones_scraps_of_time_in_bed_set_no_bedtime(member, iphone, phone, last, bedtime):
    beds = [(phone, "In Bed", *scrap) for scrap in SCRAPS + last]
    iphone.send(stages(*beds, ("Watch", "Core", "05 02:35", "05 09:00")))
    holds(member, "2026-03-04", bedtime=bedtime, sleep_minutes=385, nap_minutes=None)


def test_scraps_of_time_in_bed_set_no_bedtime_in_a_summary(member, iphone):
    night = {"sleepStart": march("05 02:35"), "sleepEnd": march("05 09:00"), "core": 6, "inBed": 1.2}
    iphone.send(
        metric(
            "sleep_analysis", "hr", night | {"inBedStart": march("04 22:50"), "inBedEnd": march("05 07:00")}
        )
    )
    holds(member, "2026-03-04", bedtime=155, sleep_minutes=360, sleep_latency_minutes=None)


@pytest.mark.parametrize(
    ("sent", "edges", "whole"),
    [
        ("05T21", ["02T23", "03T23", "04T23", "05T21"], ["04", "05"]),  # the window opens on the 3rd
        ("05T21", ["03T21", "03T23", "04T23", "05T21"], ["04", "05"]),  # and newer versions say so
        ("20T12", ["02T23", "03T23", "04T23", "05T00"], ["04"]),  # a range, cut at midnight in UTC
        ("20T12", ["02T23", "03T23", "04T23"], ["03", "04"]),
    ],
)
def test_a_day_that_androids_window_cuts_is_unknown(member, android, sent, edges, whole):
    moments = [f"2026-03-{edge}:00:00Z" for edge in edges]
    steps = [{"count": 500, "start_time": start, "end_time": end} for start, end in pairwise(moments)]
    android.send({"timestamp": f"2026-03-{sent}:00:00Z", "steps": steps})
    assert sorted(day[-2:] for day in values(member, "steps")) == whole


def test_a_waking_that_is_a_session_of_its_own_stays_in_its_night(member, android):
    def session(stage, start, end, minutes):
        part = {"stage": stage, "start_time": f"2026-03-05T{start}Z", "end_time": f"2026-03-05T{end}Z"}
        return {"session_end_time": part["end_time"], "duration_seconds": minutes * 60, "stages": [part]}

    night = [("4", "00:00", "03:00", 180), ("1", "03:00", "03:40", 40), ("5", "03:40", "03:45", 5)]
    android.send({"sleep": [session(*part) for part in night]})
    holds(
        member,
        "2026-03-04",
        sleep_minutes=185,
        awake_minutes=40,
        awakenings=1,
        deep_minutes=5,
        in_bed_minutes=225,
    )
