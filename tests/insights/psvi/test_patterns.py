"""What is found, and that each pattern is found once."""

import numpy as np
import pytest

from insights.catalogue.choices import Choice
from tests.insights.psvi.members import FRIDAY, MONDAY, SATURDAY, SUNDAY, found, latest, noise, on, told

QUIET_MONDAYS = "steps:lower:monday:other_days"


def test_quiet_mondays_are_one_insight_with_the_plain_difference_of_means():
    steps = 9000 - 2500 * on(MONDAY) + noise(1500)
    drafts = found({"steps": steps, "steps_morning": steps / 2, "exercise_minutes": steps / 100}, "weekday")
    assert list(drafts) == [QUIET_MONDAYS]
    facts = drafts[QUIET_MONDAYS].facts
    assert (facts["measurement"], facts["context_a"], facts["context_b"]) == ("steps", "monday", "other_days")
    assert facts["difference"] == pytest.approx(steps[::7].mean() - steps[~on(MONDAY)].mean(), abs=0.01)


@pytest.mark.parametrize("weekend", [3000, -2000])
def test_a_weekend_and_a_monday_are_two_patterns(weekend):
    steps = 9000 - 2500 * on(MONDAY) + weekend * on(SATURDAY, SUNDAY) + noise(1200)
    way = "higher" if weekend > 0 else "lower"
    assert set(found({"steps": steps}, "weekday")) == {QUIET_MONDAYS, f"steps:{way}:weekend:weekdays"}


def test_a_nights_weekend_is_friday_and_saturday():
    asleep = 400 + 60 * on(FRIDAY, SATURDAY) + noise(25)
    columns = {"sleep_minutes": asleep, "in_bed_minutes": asleep * 1.1, "awake_minutes": asleep / 2 - 170}
    assert list(found(columns, "weekday")) == ["sleep_minutes:higher:weekend:weekdays"]


def test_social_jet_lag_is_the_shift_of_the_middle_of_the_night():
    free = on(FRIDAY, SATURDAY)
    (draft,) = found({"bedtime": 1410 + 60 * free, "wake_time": 420 + 120 * free}, "weekday").values()
    assert "moves by 1 h 30 min, which is known as social jet lag" in told(draft).sentence
    assert {"bedtime", "wake_time"} <= set(draft.metrics)


def test_irregular_bedtimes_are_measured_from_night_to_night():
    (draft,) = found({"bedtime": 1380 + 100 * (np.arange(56) % 2)}, "benchmark").values()
    assert (draft.family, draft.facts["difference"]) == ("irregular_nights", 100 - 60)
    assert "bedtime" in draft.metrics


def test_a_change_is_noticed_within_three_weeks():
    assert list(found({"steps": 9000 - 3000 * latest(21) + noise(1500)}, "period")) == ["steps:lower:period"]


def test_a_dip_that_is_over_is_not_a_change():
    assert not found({"steps": 9000 - 5000 * (latest(42) & ~latest(14)) + noise(1000)}, "period")


def test_a_new_device_is_not_a_change():
    hrv = {"hrv_ms": 45 + 20 * latest(28) + noise(5)}
    assert found(hrv, "period")
    assert not found(hrv, "period", sources={"hrv_ms": latest(28).astype(int)})


def test_a_fortnight_of_illness_is_not_a_change():
    steps = 9000 - 6000 * latest(14) + noise(1500)
    assert found({"steps": steps}, "period")
    assert not found({"steps": steps, "tag:sick": latest(14)}, "period", "context")


def test_a_pattern_that_ended_ten_weeks_ago_has_faded_even_if_it_stands():
    steps = 9000 - 2500 * (on(MONDAY) & ~latest(70)) + noise(1000)
    assert QUIET_MONDAYS in found({"steps": steps[:-70]})
    assert QUIET_MONDAYS not in found({"steps": steps}, standing=[QUIET_MONDAYS])


def test_a_measurement_that_stopped_months_ago_gives_nothing():
    steps = np.where(latest(100, 300), np.nan, 9000 - 2500 * on(MONDAY, days=300) + noise(500, 300))
    assert not found({"steps": steps})


def test_a_standing_insight_stays_on_less_than_a_new_one_needs():
    steps = {"steps": 9000.0 - 700 * on(MONDAY)}  # the tolerance is 800
    assert QUIET_MONDAYS not in found(steps)
    assert QUIET_MONDAYS in found(steps, standing=[QUIET_MONDAYS])


def test_of_two_certain_patterns_the_larger_is_the_more_confident():
    small, large = (found({"steps": 9000 - dip * on(MONDAY) + noise(100)}) for dip in (4000, 5000))
    assert small[QUIET_MONDAYS].confidence < large[QUIET_MONDAYS].confidence < 1


def test_fewer_than_ten_mondays_are_too_few():
    steps = 9000 - 5000 * on(MONDAY) + noise(100)
    assert not found({"steps": steps[:63]}, "weekday")
    assert found({"steps": steps[:70]}, "weekday")


@pytest.mark.parametrize("choice", [Choice(enabled=False), Choice(tolerance=4)])
def test_a_lead_can_switch_a_family_off_or_ask_for_more(choice):
    steps = {"steps": 9000 - 2500 * on(MONDAY) + noise(500)}
    assert not found(steps, "weekday", choices={"weekday_activity": choice})


def test_shifts_are_a_context_but_not_for_the_clock():
    shift = np.arange(182) % 11 < 3
    columns = {"sleep_minutes": 450 - 90 * shift + noise(30), "bedtime": 1380 + 540 * shift + noise(20)}
    drafts = found(columns | {"tag:night_shift": shift})
    draft = drafts["sleep_minutes:lower:tag:night_shift:other_days"]
    assert told(draft).sentence.startswith("After night shifts, you sleep about 1 h")
    assert "tag:night_shift" in draft.metrics
    assert not any(draft.family == "irregular_nights" for draft in drafts.values())


def test_the_day_after_a_short_night_is_the_next_row():
    short = noise(1) > 0.7
    columns = {"sleep_minutes": 450 - 120 * short, "caffeine_mg": 100 + 150 * np.roll(short, 1) + noise(30)}
    (draft,) = found(columns, "context").values()
    assert told(draft).sentence.startswith("After your shorter nights, you have about 1")


def test_a_tag_that_only_marks_the_weekend_adds_nothing():
    weekend = on(SATURDAY, SUNDAY)
    columns = {"steps": 9000 - 3000 * weekend + noise(1000), "tag:guests": weekend & (noise(1) > -0.5)}
    assert list(found(columns, "weekday", "context")) == ["steps:lower:weekend:weekdays"]


def test_what_is_true_by_definition_is_not_told():
    marked = noise(1) > 0.3
    caffeine = {"caffeine_mg": 50 + 200 * marked + noise(10)}
    assert found(caffeine | {"tag:deadline": marked}, "context")
    assert not found(caffeine | {"tag:coffee": marked}, "context")


def test_a_list_of_workouts_is_not_read_as_exercise_every_day():
    assert not found({"exercise_minutes": np.where(on(MONDAY, FRIDAY), 40 + noise(5), np.nan)})
    (draft,) = found({"exercise_minutes": 30 * on(MONDAY, FRIDAY)}, "benchmark").values()
    assert "about 60 minutes a week" in told(draft).sentence


def test_someone_who_walks_plenty_is_not_told_to_walk_more():
    draft = found({"steps": 16_000 - 3000 * on(MONDAY) + noise(500)})[QUIET_MONDAYS]
    assert told(draft).action == ""
