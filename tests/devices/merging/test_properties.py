from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from devices.clocks import after
from devices.events import MEAL, PHONE, WATCH, Daily, Reading, Sleep, Workout
from devices.merging import REACH, merge, reach_of
from devices.metrics import METRICS, metric
from devices.records import to_record
from tests.devices.merging.events import at, march

# The stretch holds a clock change.
moments = st.integers(0, 10 * 48).map(lambda halves: after(at("22 00:00"), halves * 1800))
devices = st.sampled_from([WATCH, PHONE])
lengths = st.integers(1, 600)


def _sleep(start, minutes, device):
    values = {"sleep_minutes": minutes * 0.9, "in_bed_minutes": minutes}
    return Sleep(start, after(start, minutes * 60), values, device)


def _workout(start, minutes, device):
    return Workout(start, after(start, minutes * 60), minutes, "Run", device, metres=150 * minutes, effort=5)


timed = st.one_of(
    st.builds(_sleep, moments, lengths, devices),
    st.builds(_workout, moments, st.integers(1, 200), devices),
    st.builds(Reading, st.just("steps"), moments, st.integers(1, 900), devices, st.integers(0, 1800)),
    st.builds(
        Reading, st.sampled_from(["caffeine_mg", "hrv_ms", MEAL]), moments, st.integers(1, 200), devices
    ),
)
totals = st.builds(
    Daily,
    st.integers(22, 31).map(march),
    st.dictionaries(
        st.sampled_from(["steps", "bedtime", "wake_time", "exercise_minutes"]),
        st.integers(0, 1439),
        min_size=1,
    ),
)
histories = st.lists(
    st.builds(to_record, st.sampled_from(["oura", "fitbit", "apple_health"]), timed | totals),
    min_size=15,
    max_size=50,
    unique_by=lambda record: record[:2],
)
fewer = settings(max_examples=25)


@fewer
@given(histories, st.randoms(use_true_random=False))
def test_neither_the_order_of_records_nor_repeats_change_the_days(records, random):
    shuffled = random.sample(records * 2, len(records) * 2)
    assert merge(shuffled, order={}) == merge(records, order={})


@fewer
@given(st.lists(timed, min_size=10, max_size=30))
def test_a_second_source_with_the_same_events_adds_nothing(events):
    one = [to_record("oura", event) for event in events]
    both = one + [to_record("apple_health", event) for event in events]
    assert merge(both, order={}) == merge(one, order={})


@fewer
@given(histories)
def test_a_day_rebuilt_from_the_records_within_reach_is_the_same(records):
    whole = merge(records, order={})
    for day in map(march, range(21, 32)):
        near = [record for record in records if abs(record.date - day) <= timedelta(days=REACH)]
        assert merge(near, order={}).get(day) == whole.get(day)


@settings(max_examples=10)
@given(histories)
def test_a_total_of_any_metric_changes_no_day_beyond_its_reach(records):
    whole = merge(records, order={})
    for name, each in METRICS.items():
        totals = [
            to_record("own", Daily(march(day), {name: value}))
            for day, value in (
                (23, each.low),
                (26, each.low),
                (29, each.high),
                (31, (each.low + each.high) // 2),
            )
        ]
        if not any(map(reach_of, totals)):
            days, dates = merge(records + totals, order={}), {total.date for total in totals}
            assert {day for day in days.keys() | whole.keys() if days.get(day) != whole.get(day)} <= dates


@fewer
@given(histories)
def test_days_are_possible_and_come_back_unchanged_from_a_spreadsheet(records):
    days = {day: got.values for day, got in merge(records, order={}).items()}
    assert all(metric(name).allows(value) for values in days.values() for name, value in values.items())
    again = merge([to_record("spreadsheet", Daily(day, values)) for day, values in days.items()], order={})
    assert {day: got.values for day, got in again.items()} == days


def test_a_year_of_nights_has_no_seams():
    starts = [at("01 23:00") - timedelta(days=back) for back in range(365)]
    days = merge([to_record("oura", _sleep(start, 400, "")) for start in starts], order={})
    assert [got.values["sleep_minutes"] for got in days.values()] == [360] * 365
    assert sum("time_awake_minutes" in got.values for got in days.values()) == 364
