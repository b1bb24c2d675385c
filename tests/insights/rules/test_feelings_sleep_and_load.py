"""Each member is made with a known answer. The first day is a Monday."""

import re
from datetime import UTC, datetime

import numpy as np
import pytest

from benchmarks.rules.offline import mine
from devices.units import Units
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.targets import rule_target
from insights.catalogue.worth import card_worth
from insights.methods.plan.moves import move_for
from insights.methods.plan.situation import Situation
from insights.methods.trials.adherence import on_target
from insights.telling.plan import step_words
from insights.telling.rules import tell
from tests.insights.rules.members import rules_of, table_of

DAYS = 210
FREE = np.isin(np.arange(DAYS) % 7, (4, 5))
NOISE = np.random.default_rng(0).normal(size=(4, DAYS))
SLEEP = 430 + 55 * NOISE[0]
BEDTIME = 1390 + 50 * NOISE[0]


def felt(push):
    """On the date after the one that brings it about."""
    return np.round(3 + np.roll(push, 1) + 0.4 * NOISE[1]).clip(1, 5)


def told(key, **days):
    rule = rules_of(table_of(**days))[key]
    return tell(rule.facts, rule.evidence, Units(), {})


def test_a_feeling_goes_with_the_night_before_it_and_not_the_night_after():
    energy = felt((SLEEP - 430) / 80)
    account = told("sleep:energy", sleep_minutes=SLEEP, energy=energy)
    assert "of sleep or more" in account.sentence and "add little" not in account.sentence
    assert "one morning" not in account.why_sure
    assert not rules_of(table_of(sleep_minutes=SLEEP, energy=np.roll(energy, -1)))


def test_sleep_and_energy_from_one_form_give_a_rule_that_says_so():
    recalled = np.round(SLEEP / 30) * 30
    account = told("sleep:energy", sleep_minutes=recalled, energy=felt((recalled - 430) / 80))
    assert "one morning's answers" in account.why_sure


def test_where_more_sleep_stops_helping_is_told_and_is_the_target():
    account = told("sleep:energy", sleep_minutes=SLEEP + 20, energy=felt(1 + np.minimum(SLEEP - 430, 0) / 50))
    assert "Beyond about 7 h 30 min, more seems to add little." in account.sentence
    assert "7 h 30 min of sleep" in account.action


def test_nobody_is_advised_over_nine_hours():
    rule = rules_of(table_of(sleep_minutes=SLEEP + 100, energy=felt((SLEEP - 430) / 60)))["sleep:energy"]
    assert rule_target(rule.facts).high == rule_target(rule.facts).value == 540
    assert not rules_of(table_of(bedtime=BEDTIME, sleep_minutes=1940 - BEDTIME + 20 * NOISE[1]))


@pytest.mark.parametrize("sign", [{"sleep_efficiency_pct": 78}, {"sleep_latency_minutes": 50}])
def test_someone_who_lies_awake_is_never_advised_more_time_in_bed(sign):
    asleep = 1800 - BEDTIME + 20 * NOISE[2]
    days = {"bedtime": BEDTIME, "sleep_minutes": asleep, "energy": felt((asleep - 410) / 80)}
    assert {"sleep:energy", "bedtime:sleep_minutes"} <= rules_of(table_of(**days)).keys()
    assert not rules_of(table_of(**days, **{name: level + NOISE[3] for name, level in sign.items()}))


def test_lying_awake_shows_in_the_clock_times_alone():
    def rules(efficiency):
        asleep = efficiency * (1860 - BEDTIME) + 10 * NOISE[2]
        return rules_of(table_of(bedtime=BEDTIME, wake_time=np.full(DAYS, 420), sleep_minutes=asleep))

    assert rules(0.92) and not rules(0.75)


def test_someone_who_sleeps_over_nine_hours_gets_no_card_that_asks_for_nine():
    rule = rules_of(table_of(sleep_minutes=SLEEP + 140, energy=felt((SLEEP - 430) / 60)))["sleep:energy"]
    assert not card_worth(rule.facts, rule.evidence)


def test_a_target_under_seven_hours_is_only_a_first_step_and_asks_for_no_earlier_night():
    action = told("sleep:energy", sleep_minutes=SLEEP - 130, energy=felt((SLEEP - 430) / 60)).action
    assert "a first step: adults are advised seven hours" in action and "earlier" not in action


def test_allowing_for_luck_does_not_make_a_fixed_alarm_ring_later():
    asleep = 0.9 * (1860 - BEDTIME) + 8 * NOISE[1]
    rule = rules_of(table_of(bedtime=BEDTIME, sleep_minutes=asleep))["bedtime:sleep_minutes"]
    assert "You make up little" in tell(rule.facts, rule.evidence | {"shrink": 0.7}, Units(), {}).sentence


@pytest.mark.parametrize(("shrink", "why"), [(0.7, "is partly chance"), (1.5, "larger in other people")])
def test_the_picture_says_why_its_gap_is_not_the_sentences(shrink, why):
    asleep = 430 - 0.28 * (BEDTIME - 1390) + 5 * NOISE[1]
    rule = rules_of(table_of(bedtime=BEDTIME, sleep_minutes=asleep))["bedtime:sleep_minutes"]
    facts = rule.facts | {"effect": shrink * rule.evidence["own"]["effect"]}
    account = tell(facts, rule.evidence | {"shrink": shrink}, Units(), {})
    assert why in account.picture.caption
    assert ("You make up most" in account.sentence) == (shrink < 1)  # 12 min of each hour, or 25


def test_short_nights_followed_by_more_steps_are_no_advice():
    assert not rules_of(table_of(sleep_minutes=SLEEP, steps=np.roll(20_000 - 25 * SLEEP, 1)))


def test_the_card_says_on_which_nights_a_late_bedtime_is_made_up():
    asleep = 420 + 60 * FREE - 0.55 * (BEDTIME - 1390) * ~FREE + 8 * NOISE[1]
    account = told("bedtime:sleep_minutes", bedtime=BEDTIME, sleep_minutes=asleep)
    lost = int(account.sentence.removeprefix("On work nights, you sleep about ").split()[0])
    assert lost == pytest.approx(33, abs=2)
    assert account.sentence.endswith("On free nights, you make it up by waking later (210 nights in all).")
    assert account.action.startswith("On work nights, start winding down in time to be in bed by 22:")
    always = told("bedtime:sleep_minutes", bedtime=BEDTIME, sleep_minutes=1800 - BEDTIME + 8 * NOISE[1])
    assert "You make up little of it by waking later" in always.sentence


@pytest.mark.parametrize("share", [0.06, 0.25, 0.5])
@pytest.mark.parametrize("hours", [4, 9])
def test_irregular_shifts_that_only_the_clock_shows_give_no_rule(share, hours):
    random, tables = np.random.default_rng(1), {}
    for member in range(20):
        shift = np.repeat(random.random(60) < share, 2)
        tables[str(member)] = table_of(
            bedtime=random.normal(1380 + 60 * hours * shift, 25),
            caffeine_mg=90 * (random.integers(0, 3, 120) + 2 * shift),
            sleep_minutes=random.normal(440 - 100 * shift, 35),
            energy=random.normal(3.3 - np.roll(shift, 1), 0.6).round().clip(1, 5),
        )
    assert sum(map(len, mine(tables).values())) <= 2


def test_someone_who_sleeps_by_day_is_not_sent_to_bed_before_their_shift_ends():
    assert not rules_of(table_of(bedtime=BEDTIME - 900, sleep_minutes=1800 - BEDTIME + 20 * NOISE[1]))


@pytest.mark.parametrize(("second", "words"), [(0, "not clearly after that"), (0.8, "on the second morning")])
def test_a_hard_day_is_told_with_how_long_it_lasts_and_asks_for_an_easy_day_after(second, words):
    hard = NOISE[2] > 0
    load = np.where(hard, 700, 200) + 10 * np.round(3 * NOISE[3])
    account = told(
        "training_load:soreness", training_load=load, soreness=felt(hard + second * np.roll(hard, 1))
    )
    assert account.sentence.startswith("After a hard day, your soreness is") and words in account.sentence
    assert re.search(r"an easy one \(\d+ days after about [67]\d\d load", account.sentence)
    after = "go easy the next day" if second else "make the next day an easy one"
    assert after in account.action and "Keep your hard days" in account.action


@pytest.mark.parametrize(
    ("week", "words"),
    [
        ((0, 0.9, 0.9, 0, 0.2, 0.5, 0), "on both Tuesday and Wednesday"),
        ((0.7, 0, 0.7, 0, 0.7, 0, 0), "You seldom have two hard days in a row"),
    ],
)
def test_advice_on_hard_days_fits_the_athletes_week(week, words):
    hard = np.random.default_rng(2).random(DAYS) < np.resize(week, DAYS)
    assert words in told("training_load:soreness", training_load=600 * hard, soreness=felt(1.5 * hard)).action


def test_someone_who_trains_on_most_days_is_not_asked_to_drop_every_other_one():
    load = (NOISE[2] > -0.6) * (450 + 50 * NOISE[3])
    rules = rules_of(table_of(training_load=load, soreness=felt(load / 400 - 1)))
    assert (load > rule_target(rules["training_load:soreness"].facts).value + 5).mean() <= 0.5


@pytest.mark.parametrize(
    ("asleep", "words"),
    [
        (SLEEP + 50 - 110 * (np.arange(DAYS) % 7 == 6), "Your Sunday nights are the shortest"),
        (SLEEP + 20, "About 2 nights a week are under seven hours"),
        (SLEEP - 70, "Most of your nights are short"),
    ],
)
def test_advice_on_sleep_starts_from_the_members_short_nights(asleep, words):
    assert words in told("sleep:energy", sleep_minutes=asleep, energy=felt((SLEEP - 430) / 80)).action


def test_only_the_day_after_a_hard_one_counts_for_or_against_an_athlete():
    kept = on_target(
        table_of(training_load=[700, 200, 700, 700, 0, 0]), LEVERS_BY_KEY["training_load"], 400, {}
    )
    np.testing.assert_array_equal(kept, [np.nan, 1, np.nan, 0, 1, np.nan])


def test_a_bedtime_after_midnight_is_later_than_one_before_it():
    kept = on_target(table_of(bedtime=[-30, 10, 40]), LEVERS_BY_KEY["bedtime"], 1440 + 15, {})
    assert kept.tolist() == [1, 1, 0]


def step(key, target, rostered=False, **week):
    now, bed = datetime(2025, 1, 13, 12, tzinfo=UTC), datetime(2025, 1, 13, 23, 30, tzinfo=UTC)
    days = table_of(**{name: [level] * 7 + [np.nan] for name, level in week.items()})
    move = move_for(LEVERS_BY_KEY[key], target, Situation(now, bed, days, {}, {}, {}, rostered))
    return move and step_words(LEVERS_BY_KEY[key], move, now, UTC, Units())


def test_the_plan_has_a_step_for_each_and_none_where_it_would_be_wrong():
    assert (
        step("sleep", 450, sleep_minutes=420)
        == "Start winding down at 22:30, to leave room for 7 h 30 min of sleep"
    )
    assert "bed at 22:50" in step("bedtime", 1370, sleep_minutes=420)
    assert "keep today's training easy" in step("training_load", 400, training_load=700)
    assert not step("training_load", 400, training_load=200)
    for key, target in (("sleep", 450), ("bedtime", 1370)):
        assert not step(key, target, rostered=True, sleep_minutes=420)
        assert not step(key, target, sleep_latency_minutes=60)
