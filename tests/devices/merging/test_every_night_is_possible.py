from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.kinds import Kind
from devices.events import Daily, Reading, Sleep
from tests.devices.merging.events import at, column, march, merged, sleep, steps

STAGED = {"deep_minutes": 90, "rem_minutes": 100, "awake_minutes": 49}
NIGHT = sleep("04 22:30", "05 07:19", 480, in_bed_minutes=529, sleep_efficiency_pct=91, **STAGED)


def assert_possible(night, shift=0, lie_in=60):
    """The rules, written apart from the code that keeps them."""
    asleep, in_bed = night.get("sleep_minutes"), night.get("in_bed_minutes")
    stages = night.get("deep_minutes", 0) + night.get("rem_minutes", 0)
    if "bedtime" in night and "wake_time" in night:
        span = (night["wake_time"] - night["bedtime"]) % 1440 + shift
        assert (asleep or 0) <= span + 2 and (in_bed or 0) <= span + 2 + lie_in
    if asleep is not None:
        assert stages <= asleep + 2
    if asleep is not None and in_bed:
        assert asleep + night.get("awake_minutes", 0) <= in_bed + 2
        assert night.get("sleep_efficiency_pct", 100 * asleep / in_bed) == pytest.approx(
            100 * asleep / in_bed, abs=1.001
        )


def test_corrected_times_set_the_time_in_bed_and_a_sleep_that_does_not_fit_is_unknown_with_a_note():
    day = merged(oura=[NIGHT], own=[Daily(march(4), {"bedtime": 90, "wake_time": 330})])[march(4)]
    assert day.values == {"bedtime": 90, "wake_time": 330, "in_bed_minutes": 240}
    assert day.notes["sleep_minutes"] == "The recorded 8 h does not fit the bedtime and wake time."
    assert day.notes.keys() == {"sleep_minutes", "sleep_efficiency_pct", *STAGED}


def test_an_earlier_bedtime_keeps_the_sleep_and_lowers_the_efficiency():
    day = merged(oura=[NIGHT], own=[Daily(march(4), {"bedtime": 21 * 60 + 19})])[march(4)]
    assert (day.values["sleep_minutes"], day.values["sleep_efficiency_pct"], day.notes) == (480, 80, {})


def test_efficiency_agrees_with_the_values_that_won_in_any_order_of_sources():
    watch = sleep("04 22:00", "05 07:23", 550)
    ring = sleep("04 22:00", "05 07:23", 456, in_bed_minutes=563, sleep_efficiency_pct=81)
    for first, efficiency in (("garmin", 97.69), ("oura", 81)):
        assert column("sleep_efficiency_pct", {Kind.SLEEP: [first]}, garmin=[watch], oura=[ring]) == {
            4: efficiency
        }


def test_a_stored_time_in_bed_that_left_out_waking_is_worked_out_again():
    night = sleep("04 23:00", "05 07:00", 360, in_bed_minutes=360, awake_minutes=120)
    assert column("sleep_efficiency_pct", health_auto_export=[night]) == {4: 75}


def test_a_table_that_contradicts_itself_is_not_capped():
    row = {"bedtime": 1380, "wake_time": 420, "sleep_minutes": 535, "deep_minutes": 80}
    day = merged(spreadsheet=[Daily(march(4), row)])[march(4)]
    assert day.values.keys() == row.keys() - {"sleep_minutes"} and "8 h 55 min" in day.notes["sleep_minutes"]
    clocks_go_back = date(2026, 10, 24)
    assert merged(spreadsheet=[Daily(clocks_go_back, row)])[clocks_go_back].values == row


def test_late_caffeine_over_a_corrected_total_is_unknown_and_not_capped():
    coffees = [NIGHT, Reading("caffeine_mg", at("04 18:00"), 200)]
    assert column("late_caffeine_mg", oura=coffees, own=[Daily(march(4), {"caffeine_mg": 50})]) == {}


def test_a_pushed_night_whose_start_was_not_sent_has_no_bedtime_and_gives_way():
    cut = sleep("05 00:00", "05 06:30", 380)
    day = merged(health_auto_export=[cut])[march(4)]
    assert day.values == {"wake_time": 390} and "not sent" in day.notes["bedtime"]
    whole = merged({Kind.SLEEP: ["health_auto_export"]}, health_auto_export=[cut], oura=[NIGHT])[march(4)]
    assert (whole.values["sleep_minutes"], whole.notes) == (480, {})
    assert column("bedtime", health_auto_export=[sleep("03 23:00", "04 07:00", 400), cut]) == {3: 1380, 4: 0}


def test_a_pushed_night_from_midnight_is_whole_if_the_day_before_was_sent():
    night = sleep("05 00:00", "05 06:30", 380)
    assert column("sleep_minutes", health_auto_export=[steps("04 21:00", 10, 500), night]) == {4: 380}


def test_the_half_day_on_which_an_export_ends_gives_way_to_a_lesser_sources_whole():
    totals = [Daily(march(day), {"steps": 9000}) for day in (3, 4, 5)]
    timed = [steps(f"0{day} {hour}:00", 60, 4500) for day in (3, 4, 5) for hour in (10, 19)]
    half_totals = [Daily(march(3), {"steps": 6000}), Daily(march(4), {"steps": 2000})]
    half_timed = [steps("03 10:00", 60, 6000), steps("04 10:00", 60, 2000)]
    for half, whole in ((half_totals, totals), (half_totals, timed), (half_timed, totals)):
        assert column("steps", oura=half, hc_webhook=whole) == {3: 6000, 4: 9000, 5: 9000}
    assert 4 not in column("steps_evening", oura=half_timed, hc_webhook=totals)
    assert (
        column("steps", oura=[half_totals[0], Daily(march(4), {"steps": 8200})], hc_webhook=totals)[4] == 8200
    )
    assert column("steps", own=half_totals, hc_webhook=totals)[4] == 2000


def test_a_doze_or_a_scrap_before_the_night_sets_no_bedtime():
    night = sleep("05 00:30", "05 08:00", 400, deep_minutes=100)
    for before, nap in (
        (sleep("04 23:00", "04 23:25", 20), {4: 20}),
        (sleep("04 22:50", "04 23:40", in_bed_minutes=50), {}),
    ):
        assert column("bedtime", oura=[before, night]) == {4: 30}
        assert column("deep_minutes", oura=[before, night]) == {4: 100}
        assert column("nap_minutes", oura=[before, night]) == nap


def test_a_snooze_after_the_night_keeps_its_stages():
    assert column("deep_minutes", oura=[NIGHT, sleep("05 07:40", "05 08:00", 15)]) == {4: 90}


def test_a_later_and_lower_total_of_a_day_is_a_part_of_it():
    assert column("steps", hc_webhook=[steps("04 00:00", 1260, 9400), steps("04 00:00", 1440, 130)]) == {
        4: 9400
    }


lengths = ("sleep_minutes", "in_bed_minutes", "awake_minutes", "deep_minutes", "rem_minutes")
measures = st.fixed_dictionaries(
    {}, optional=dict.fromkeys(lengths, st.integers(1, 600)) | {"sleep_efficiency_pct": st.integers(40, 100)}
)
clocks = st.dictionaries(st.sampled_from(["bedtime", "wake_time"]), st.integers(0, 1439))
rows = st.builds(lambda a, b: [Daily(march(4), a | b)] if a | b else [], measures, clocks)
sessions = st.lists(st.builds(Sleep, st.just(at("04 23:00")), st.just(at("05 07:00")), measures), max_size=1)


@settings(max_examples=300, derandomize=True)
@given(sessions, sessions, rows, rows, st.permutations(["oura", "garmin", "spreadsheet"]))
def test_no_mix_of_sources_and_corrections_gives_an_impossible_night(ring, watch, sheet, own, order):
    for day in merged({Kind.SLEEP: order}, oura=ring, garmin=watch, spreadsheet=sheet, own=own).values():
        assert_possible(day.values)
        assert day.notes.keys().isdisjoint(day.values)
