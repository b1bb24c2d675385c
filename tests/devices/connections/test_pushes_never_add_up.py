import json
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import permutations
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from devices.connections import feed
from devices.merging import merge
from devices.selectors import imports_of, stored_records
from devices.services import days
from tests.devices.connections.phones import ANDROID, IPHONE, Phone, march, metric, quantities, stages, values
from tests.practice import give_days, signed_in


def growing(app, steps, until, woke):
    """4 March's steps so far, and the night before it."""
    if app == IPHONE:
        body = quantities("step_count", "count", {"04 00:00": steps})
        body["data"]["metrics"] += stages(("Apple Watch", "Core", "03 23:00", f"04 0{woke}:00"))["data"][
            "metrics"
        ]
        return body
    return {
        "steps": [
            {"count": steps, "start_time": "2026-03-03T23:00:00Z", "end_time": f"2026-03-04T{until}:00:00.1Z"}
        ],
        "sleep": [
            {"session_end_time": f"2026-03-04T0{woke - 1}:00:00Z", "duration_seconds": (woke + 1) * 3600}
        ],
    }


@pytest.mark.parametrize("app", [IPHONE, ANDROID])
def test_a_record_that_grows_counts_once_at_its_fullest_in_any_order(member, app):
    phone, early, late = Phone(member, app), growing(app, 3000, 11, 3), growing(app, 8000, 20, 6)
    for pushes in permutations([early, late, early]):
        with transaction.atomic():
            for body in pushes:
                phone.send(body)
            assert values(member, "steps") == {"2026-03-04": 8000}
            assert values(member, "sleep_minutes") == {"2026-03-03": 420}
            assert member.events.count() == 2
            transaction.set_rollback(True)


@pytest.mark.parametrize("app", [IPHONE, ANDROID])
def test_a_repeated_push_changes_nothing_and_lists_no_import(member, app):
    phone, body = Phone(member, app), growing(app, 8000, 20, 6)
    assert phone.send(body)["changed"] == 2
    with CaptureQueriesContext(connection) as queries:
        assert phone.send(body)["changed"] == 0
    writes = [q["sql"].split()[1] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert writes == [
        '"cairn_cache"',
        '"devices_connection"',
    ]  # its allowance, and when it was last heard from
    assert not imports_of(member.user)


def test_a_night_cut_by_the_edge_of_the_window_stays_whole(member):
    phone = Phone(member, IPHONE)
    bed, watch = ("iPhone", "In Bed", "04 22:45", "05 06:15"), "Apple Watch"
    night = [(watch, "Core", "04 23:00", "04 23:55"), (watch, "Deep", "04 23:55", "05 06:00")]
    for stretches in ([bed, *night], [bed, night[1]], night[1:]):
        phone.send(stages(*stretches))
        assert values(member, "sleep_minutes") == {"2026-03-04": 420}


def test_a_night_that_opens_in_deep_sleep_just_after_midnight_waits_for_its_start(member):
    phone, watch = Phone(member, IPHONE), "Apple Watch"
    phone.send(stages((watch, "Deep", "05 00:07", "05 01:00"), (watch, "Core", "05 01:00", "05 06:00")))
    assert not values(member, "bedtime") and not values(member, "sleep_minutes")
    phone.send(stages((watch, "Core", "04 23:00", "05 00:07")))
    assert values(member, "sleep_minutes") == {"2026-03-04": 420}


def test_a_night_that_comes_in_parts_is_whole_in_any_order(member):
    phone, watch = Phone(member, IPHONE), "Apple Watch"
    parts = [
        [("iPhone", "In Bed", "04 22:45", "05 06:15")],
        [(watch, "Core", "04 23:00", "05 00:10"), (watch, "Awake", "05 00:10", "05 00:20")],
        [(watch, "Deep", "05 00:20", "05 06:00")],
    ]
    expected = {"sleep_minutes": 410, "in_bed_minutes": 450, "awakenings": 1, "sleep_latency_minutes": 15}
    for pushes in permutations(parts):
        with transaction.atomic():
            for part in pushes:
                phone.send(stages(*part))
            assert member.days.get().values.items() >= expected.items()
            transaction.set_rollback(True)


def test_a_night_that_an_iphone_app_scores_again_has_its_new_stages(member):
    phone = Phone(member, IPHONE)
    phone.send(stages(("Oura", "Deep", "04 23:00", "05 02:00"), ("Oura", "Core", "05 02:00", "05 06:00")))
    phone.send(stages(("Oura", "Awake", "05 00:00", "05 00:30"), ("Oura", "REM", "05 00:30", "05 03:00")))
    expected = {"sleep_minutes": 390, "deep_minutes": 60, "rem_minutes": 150}
    assert member.days.get().values.items() >= expected.items()


def android_night(start, *parts):
    """It ends at 06:00 UTC on 5 March. Each part is a stage and the hours at which it starts and ends."""
    times = [
        {"stage": s, "start_time": f"2026-03-05T0{a}:00Z", "end_time": f"2026-03-05T0{b}:00Z"}
        for s, a, b in parts
    ]
    return {
        "sleep": [
            {"session_end_time": "2026-03-05T06:00Z", "duration_seconds": (6 - start) * 3600, "stages": times}
        ]
    }


@pytest.mark.parametrize("first", [android_night(0), android_night(-1), android_night(0, ("4", 0, 6))])
def test_an_android_night_that_is_scored_later_replaces_its_first_guess(member, first):
    phone = Phone(member, ANDROID)
    for body in (first, android_night(0, ("4", 0, 2), ("1", 2, 3), ("5", 3, 6)), android_night(0)):
        phone.send(body)
    assert values(member, "sleep_minutes") == {"2026-03-04": 300} and member.events.count() == 1


def test_deleted_parts_of_a_night_do_not_come_back(member):
    Phone(member, IPHONE).send(stages(("Watch", "Core", "04 23:00", "05 02:00")))
    signed_in(member).post("/me/connections/health_auto_export/disconnect/", {"delete": ""})
    Phone(member, IPHONE).send(stages(("Watch", "Core", "05 02:00", "05 06:00")))
    assert values(member, "sleep_minutes") == {"2026-03-04": 240}


def test_a_night_sent_again_from_abroad_keeps_its_clock(member):
    phone = Phone(member, IPHONE)
    phone.send(stages(("Apple Watch", "Core", "04 23:00", "05 06:00")))
    tokyo = {"startDate": "2026-03-05 07:00:00 +0900", "endDate": "2026-03-05 14:00:00 +0900"}
    phone.send(metric("sleep_analysis", "hr", tokyo | {"value": "Core", "source": "Apple Watch"}))
    assert values(member, "bedtime") == {"2026-03-04": 23 * 60}


@pytest.mark.parametrize(
    "pushes",
    [
        [{"04 00:00": 12}, {"04 00:00": 12, "04 09:01": 100}, {"04 00:00": 12}],
        [{"03 23:59": 5, "04 00:00": 12}, {"04 09:01": 100}],
        [{"04 00:00": 12, "04 09:01": 100}, {"04 00:00": 112}],
    ],
)
def test_steps_just_after_midnight_and_a_days_total_take_nothing_from_the_minutes(member, pushes):
    phone = Phone(member, IPHONE)
    for counts in pushes:
        phone.send(quantities("step_count", "count", counts))
    assert values(member, "steps")["2026-03-04"] == values(member, "steps_morning")["2026-03-04"] == 112


def test_hours_sent_again_as_minutes_count_once(member):
    phone, hours = Phone(member, IPHONE), range(10, 18)
    for counts in ({f"04 {h}:00": 300 for h in hours}, {f"04 {h}:{m}": 150 for h in hours for m in (11, 12)}):
        phone.send(quantities("step_count", "count", counts))
        assert values(member, "steps") == {"2026-03-04": 2400}


def test_a_push_and_an_apple_export_give_one_night_and_one_walk(member, tmp_path):
    record = (
        '<Record type="HK{}" sourceName="Apple Watch" unit="count" value="{}" startDate="{}" endDate="{}"/>'
    )
    night = "CategoryTypeIdentifierSleepAnalysis", "HKCategoryValueSleepAnalysisAsleepCore"
    walk = "QuantityTypeIdentifierStepCount", 200, march("04 09:00"), march("04 09:02")
    export = tmp_path / "export.xml"
    records = record.format(*night, march("04 23:00"), march("05 06:00")) + record.format(*walk)
    export.write_text(f"<HealthData>{records}</HealthData>")
    call_command("import_data", "--member", "mia", export)
    phone = Phone(member, IPHONE)
    phone.send(stages(("Apple Watch", "Core", "04 23:00", "05 06:00")))
    phone.send(quantities("step_count", "count", {"04 09:00": 100, "04 09:01": 100, "04 18:00": 50}))
    assert values(member, "sleep_minutes") == {"2026-03-04": 420}
    assert values(member, "steps") == {"2026-03-04": 250} and not values(member, "nap_minutes")


def test_deleting_a_phones_data_keeps_a_file_of_the_same_data(member, tmp_path):
    phone, body = Phone(member, IPHONE), quantities("step_count", "count", {"04 00:00": 8000})
    phone.send(body)
    phone.send(quantities("step_count", "count", {"05 00:00": 5000}))
    (tmp_path / "export.json").write_text(json.dumps(body))
    call_command("import_data", "--member", "mia", tmp_path / "export.json")
    signed_in(member).post("/me/connections/health_auto_export/disconnect/", {"delete": ""})
    assert values(member, "steps") == {"2026-03-04": 8000}
    assert phone.post(body).status_code == 401


def test_a_push_reads_only_the_days_around_it(member, monkeypatch):
    give_days(member, {date(2026, 3, 4) - timedelta(back): {"mood": 3} for back in range(400)})
    sizes = []
    monkeypatch.setattr(
        days, "merge", lambda records, **how: sizes.append(len(records)) or merge(records, **how)
    )
    Phone(member, IPHONE).send(quantities("step_count", "count", {"04 00:00": 8000}))
    assert len(sizes) == 1 and sizes[0] < 20 and member.days.count() == 400


def test_a_push_that_comes_straight_after_another_does_not_rebuild_everything(member, monkeypatch):
    """The second is sent at the moment that the first lets go of the database."""
    phone, spans, later = Phone(member, IPHONE), [], [quantities("step_count", "count", {"20 00:00": 2})]

    @contextmanager
    def atomic():
        with transaction.atomic():
            yield
        if later:
            phone.send(later.pop())

    phone.send(quantities("step_count", "count", {"01 00:00": 3}))
    monkeypatch.setattr(feed, "transaction", SimpleNamespace(atomic=atomic))
    monkeypatch.setattr(
        days, "stored_records", lambda of, span=None: spans.append(span) or stored_records(of, span)
    )
    phone.send(quantities("step_count", "count", {"10 00:00": 1}))
    assert len(spans) == 2 and None not in spans
    assert values(member, "steps") == {"2026-03-01": 3, "2026-03-10": 1, "2026-03-20": 2}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(1, 27), st.integers(0, 23), st.integers(0, 2)), min_size=1, max_size=6))
def test_after_any_pushes_the_days_are_those_of_a_full_rebuild(member, pushes):
    with transaction.atomic():
        phone = Phone(member, IPHONE)
        for day, hour, kind in pushes:
            at = f"{day:02} {hour:02}:10"
            bodies = [
                quantities("step_count", "count", {at: 100}),
                stages(("Watch", "Core", at, f"{day + 1:02} 00:00")),
                {"data": {"workouts": [{"start": march(at), "end": march(at[:-2] + "40")}]}},
            ]
            phone.send(bodies[kind])
        whole = merge(stored_records(member).values(), order={})
        assert {day.date: day.values for day in member.days.all()} == {d: m.values for d, m in whole.items()}
        transaction.set_rollback(True)


def test_a_push_that_starts_inside_a_minute_takes_nothing_from_it(member):
    phone = Phone(member, IPHONE)
    phone.send(quantities("step_count", "count", {"04 08:59": 70, "04 09:00": 100}))
    phone.send(quantities("step_count", "count", {"04 09:00": 10, "04 09:01": 95}))
    assert values(member, "steps") == {"2026-03-04": 70 + 100 + 95}


@pytest.mark.parametrize("order", list(permutations(("02", "05", "09"))))
def test_days_between_workouts_are_rest_days_in_any_order_of_pushes(member, order):
    phone = Phone(member, IPHONE)
    for day in order:
        run = {"name": "Run", "start": march(f"{day} 17:00"), "end": march(f"{day} 17:30")}
        phone.send({"data": {"workouts": [run]}})
        phone.send(
            quantities("step_count", "count", {f"{int(day) + shift:02} 09:00": 50 for shift in (-1, 1)})
        )
    by_day = {day[-2:]: minutes for day, minutes in values(member, "exercise_minutes").items()}
    assert by_day == {"02": 30, "03": 0, "04": 0, "05": 30, "06": 0, "08": 0, "09": 30}
