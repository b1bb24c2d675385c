import tracemalloc

import pytest

from devices.reading.report import Report, Unreadable
from devices.sources.apple_health import scan
from tests.devices.days import days_from
from tests.devices.uploads import apple_record as record
from tests.devices.uploads import apple_xml, days_in, saved, zipped

WATCH = "Ann’s Apple\xa0Watch"
STEPS = record("StepCount", "iPhone", 500, "03-04 09:00", "03-04 09:05")


def sleep(source, stage, start, end, **more):
    return record("SleepAnalysis", source, f"HKCategoryValueSleepAnalysis{stage}", start, end, **more)


def run(day, inside=""):
    return (
        f'<Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="30" durationUnit="min" '
        f'startDate="2026-{day} 18:00:00 +0100" endDate="2026-{day} 18:35:00 +0100">{inside}</Workout>'
    )


@pytest.fixture
def read(tmp_path):
    return lambda *elements, **options: days_in(tmp_path, {"export.xml": apple_xml(*elements)}, **options)


def holds(values, **expected):
    assert {name: values.get(name) for name in expected} == expected


def test_a_walk_counted_by_phone_and_watch_counts_once(read):
    days = read(
        record("StepCount", "iPhone", 950, "03-04 09:01", "03-04 09:09"),
        record("StepCount", WATCH, 1000, "03-04 09:00", "03-04 09:10"),
        record("StepCount", "iPhone", 400, "03-04 18:00", "03-04 18:05"),
    )
    assert days["03-04"]["steps"] == 1400


def test_a_walk_across_midnight_is_shared_between_the_days(read):
    days = read(record("StepCount", "iPhone", 1000, "03-04 23:57", "03-05 00:07"))
    assert (days["03-04"]["steps"], days["03-05"]["steps"]) == (300, 700)


def test_two_sleep_apps_give_one_night_and_in_bed_is_not_asleep(read):
    days = read(
        sleep("A sleep app", "AsleepUnspecified", "03-04 23:10", "03-05 05:50"),
        sleep(WATCH, "AsleepCore", "03-04 23:00", "03-05 06:00"),
        sleep("iPhone", "InBed", "03-04 22:45", "03-05 06:15"),
        sleep("iPhone", "InBed", "03-04 22:45", "03-05 03:00"),
    )
    holds(days["03-04"], sleep_minutes=420, in_bed_minutes=450, sleep_latency_minutes=15, nap_minutes=None)


def test_a_phone_alone_gives_no_time_asleep(read):
    days = read(sleep("iPhone", "InBed", "03-04 22:45", "03-05 06:15"))
    assert days == {"03-04": {"bedtime": 1365, "wake_time": 375, "in_bed_minutes": 450}}


def test_one_time_in_bed_holds_both_halves_of_a_broken_night(read):
    days = read(
        sleep(WATCH, "AsleepCore", "03-04 23:00", "03-05 02:00"),
        sleep(WATCH, "AsleepCore", "03-05 04:00", "03-05 07:00"),
        sleep("iPhone", "InBed", "03-04 22:50", "03-05 07:10"),
    )
    holds(days["03-04"], sleep_minutes=360, in_bed_minutes=500, sleep_efficiency_pct=72)


def test_a_whole_night_record_over_its_own_stages_counts_once(read):
    block = sleep(WATCH, "AsleepUnspecified", "03-04 23:00", "03-05 06:00")
    days = read(
        block,
        sleep(WATCH, "AsleepCore", "03-04 23:00", "03-05 03:00"),
        sleep(WATCH, "Awake", "03-05 03:00", "03-05 03:20"),
        sleep(WATCH, "AsleepDeep", "03-05 03:20", "03-05 04:20"),
        sleep(WATCH, "AsleepREM", "03-05 04:20", "03-05 06:00"),
    )
    holds(days["03-04"], sleep_minutes=400, awake_minutes=20, deep_minutes=60, rem_minutes=100)
    assert read(block) == {"03-04": {"bedtime": 1380, "wake_time": 360, "sleep_minutes": 420}}


def test_a_nap_neither_joins_the_night_nor_vanishes(read):
    days = read(
        sleep(WATCH, "AsleepUnspecified", "03-04 14:00", "03-04 14:45"),
        sleep(WATCH, "AsleepCore", "03-04 23:00", "03-05 06:00"),
    )
    holds(days["03-04"], nap_minutes=45, sleep_minutes=420, bedtime=1380)


def test_a_night_is_not_cut_at_midnight(read):
    days = read(
        sleep(WATCH, "AsleepCore", "03-05 01:30", "03-05 07:30"),
        sleep(WATCH, "AsleepCore", "03-05 23:00", "03-06 00:00"),
        sleep(WATCH, "AsleepDeep", "03-06 00:00", "03-06 06:00"),
    )
    holds(days["03-04"], sleep_minutes=360, bedtime=90)
    holds(days["03-05"], sleep_minutes=420)


def test_clock_times_are_those_of_the_place_and_season_not_of_the_export(read):
    days = read(
        sleep(WATCH, "AsleepCore", "01-11 00:30", "01-11 08:00", offset="+0200"),
        sleep(WATCH, "AsleepCore", "03-29 00:00", "03-29 07:00", offset="+0200"),
        sleep(WATCH, "AsleepCore", "07-10 16:00", "07-10 23:00", offset="+0200", HKTimeZone="Asia/Tokyo"),
    )
    holds(days["01-10"], bedtime=1410)
    holds(days["03-28"], bedtime=1380, wake_time=420, sleep_minutes=420)
    holds(days["07-10"], bedtime=1380, wake_time=360)


def test_a_broken_dtd_a_control_character_and_a_translated_name_do_no_harm(tmp_path):
    dtd = "<!DOCTYPE HealthData [\n<!ATTLIST Lens\n brand CDATA #IMPLIED\n<!ELEMENT Eye EMPTY>\n]>"
    files = {
        "apple_health_export/导出.xml": apple_xml(STEPS.replace("iPhone", "My\x0bPhone"), prolog=dtd),
        "apple_health_export/export_cda.xml": "<ClinicalDocument/><component/>",
    }
    assert days_in(tmp_path, files)["03-04"]["steps"] == 500


def test_attributes_come_in_any_order_and_spelling_and_comments_are_not_data(read):
    odd = (
        "<Record\n value='12,5' endDate = '2026-03-04 9:06:00\u202fpm +0100' sourceName='a > b'\n"
        " startDate='2026-03-04 9:05:00\u202fPM +0100' "
        "unit='count' type='HKQuantityTypeIdentifierStepCount' />"
    )
    holds(read(odd, odd.replace("9:0", "8:0"), f"<!-- {STEPS} -->")["03-04"], steps=25, steps_evening=25)


def test_a_workouts_statistics_are_not_records_and_a_worn_day_without_one_is_zero(read):
    inside = '<WorkoutStatistics type="HKQuantityTypeIdentifierStepCount" sum="5000" unit="count"/>'
    worn = [record("StepCount", WATCH, 100, f"03-0{day} 09:00") for day in (3, 5)]
    days = read(run("03-04", inside), run("03-07"), *worn, record("StepCount", "iPhone", 9, "03-06 09:00"))
    assert days["03-04"] == {"exercise_minutes": 30, "cycling_km": 0, "walking_km": 0}
    assert [values.get("exercise_minutes") for values in days.values()] == [None, 30, 0, None, 30]


def test_each_type_is_read_in_its_unit_and_on_its_date(read):
    coffee = record("DietaryCaffeine", "App", 0.095, "03-04 16:00", unit="g")
    dinner = record("DietaryEnergyConsumed", "App", 2500, "03-04 19:00", unit="kJ")
    days = read(
        sleep(WATCH, "Asleep", "03-04 23:00", "03-05 06:00"),
        coffee,
        dinner,
        f'<Correlation type="HKCorrelationTypeIdentifierFood">{coffee}{dinner}</Correlation>',
        record("DietaryEnergyConsumed", "App", 5, "03-04 22:00", unit="kcal"),
        record("NumberOfAlcoholicBeverages", "App", 2, "03-04 21:00", unit="count"),
        record("BodyMass", "Scale", 176.37, "03-04 07:00", unit="lb"),
        record("FlightsClimbed", "iPhone", 3, "03-04 10:00", unit="count"),
        record("RestingHeartRate", WATCH, 52, "03-05 00:01", "03-05 23:50", unit="count/min"),
        record("HeartRateVariabilitySDNN", WATCH, 60, "03-05 02:00", unit="ms"),
        record("HeartRateVariabilitySDNN", WATCH, 20, "03-05 14:00", unit="ms"),
    )
    holds(days["03-04"], caffeine_mg=95, late_caffeine_mg=95, meal_to_bed_minutes=240, alcohol_drinks=2)
    holds(days["03-04"], weight_kg=80, floors=3, resting_hr=52, hrv_ms=60)


def test_an_apps_total_stamped_at_midnight_stays_on_its_day(read):
    assert read(record("DietaryCaffeine", "App", 200, "03-04 00:00", unit="mg")) == {
        "03-04": {"caffeine_mg": 200}
    }


def test_bad_records_are_reported_and_the_rest_are_kept(read):
    report = Report()
    bad = [STEPS.replace("500", "-5"), STEPS.replace("500", "x"), STEPS.replace("2026", "2099")]
    days = read(STEPS, *bad, record("BodyMass", "Scale", 80, "03-04 07:00", unit="oz"), report=report)
    holds(days["03-04"], steps=500, weight_kg=None)
    assert (len(days), len(report.skipped)) == (1, 4)


def test_a_file_that_is_cut_off_says_so_and_gives_no_half_number(tmp_path):
    text, report = apple_xml(STEPS, record("StepCount", "iPhone", 777, "03-05 09:00")), Report()
    assert list(days_in(tmp_path, {"export.xml": text[: text.index("777") + 2]}, report=report)) == ["03-04"]
    assert any("cut off" in reason for reason in report.skipped)


def test_a_record_that_names_its_type_many_times_is_read_once(tmp_path):
    text = apple_xml(STEPS.replace("<Record", "<Record" + ' a="HKQuantityTypeIdentifierStepCount"' * 50))
    report = Report()
    days_in(tmp_path, {"export.xml": text.replace('"500"', '"-5"') + STEPS}, report=report)
    assert report.skipped["Steps has an impossible value"].count == 1


def test_a_record_that_is_never_closed_takes_no_other_records_time_zone(read):
    unclosed = sleep(WATCH, "Asleep", "03-04 23:00", "03-05 06:00").replace("/>", ">")
    abroad = sleep(WATCH, "Asleep", "03-10 15:00", "03-10 22:00", HKTimeZone="Asia/Tokyo")
    assert read(unclosed, abroad, STEPS)["03-04"]["bedtime"] == 23 * 60


@pytest.mark.parametrize("padding", [0, 300_000])
def test_entities_are_refused(tmp_path, padding):
    filler = "".join(f"<!ELEMENT E{number} EMPTY>" for number in range(padding // 20))
    text = apple_xml(STEPS, prolog=f'<!DOCTYPE HealthData [{filler}<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>')
    with pytest.raises(Unreadable, match="entities"):
        days_in(tmp_path, {"export.xml": text})


@pytest.mark.parametrize("size", [1, 7, 64, 301])
def test_where_the_chunks_end_changes_nothing(read, monkeypatch, size):
    night = sleep(WATCH, "AsleepCore", "07-10 16:00", "07-10 23:00", HKTimeZone="Asia/Tokyo")
    elements = [
        STEPS,
        night,
        f"<!-- {STEPS.replace('03-04', '03-09')} -->",
        run("03-05", "<WorkoutEvent/>"),
        STEPS,
    ]
    whole = read(*elements)
    monkeypatch.setattr(scan, "CHUNK_BYTES", size)
    assert read(*elements) == whole
    assert list(whole) == ["03-04", "03-05", "07-10"]


def test_a_large_export_is_never_held_in_memory(tmp_path):
    pulse = record("HeartRate", WATCH, 60, "03-04 09:00")
    path = saved(tmp_path, "export.zip", zipped({"export.xml": apple_xml(pulse * 150_000, STEPS)}))
    tracemalloc.start()
    days = days_from(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [values["steps"] for values in days.values()] == [500]
    assert peak < len(pulse) * 150_000 / 4
