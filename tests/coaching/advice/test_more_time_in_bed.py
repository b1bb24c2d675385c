from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from coaching.advice.gate import open_advice
from coaching.advice.models import State
from coaching.advice.selectors.state import state_of
from coaching.advice.services.sending import Sending, write_own
from coaching.intake.services import save_intake
from coaching.plan.selectors.tonight import tonight
from coaching.trials.selectors.current import live_experiment
from coaching.trials.selectors.proposals import design, offered
from coaching.trials.selectors.results import adherence_words
from coaching.trials.selectors.stretch import Stretch
from coaching.trials.services.experiments import agree, propose
from coaching.trials.services.progress import advance_trials
from devices.units import Units
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.methods.trials.adherence import on_target
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.review.desk import as_drafted, decide, rule
from tests.insights.psvi.members import FRIDAY, SATURDAY, found, noise, on, table, told
from tests.practice import LAST_DAY, give_days


@pytest.fixture
def athlete(practice):
    """She loses 40 minutes of each late hour, is fresher after long nights, and sore after hard days."""
    random, days, asleep, load = np.random.default_rng(0), {}, 420, 0
    for back in range(90, -1, -1):
        felt = {"energy": 3 + (asleep - 420) / 50, "soreness": 2 + load / 400}
        late, load = random.normal(0, 50), int(random.choice([0, 200, 500, 800]))
        asleep = round(420 - late * 2 / 3 + random.normal(0, 15))
        days[LAST_DAY - timedelta(back)] = {
            **{name: int(np.clip(round(random.normal(level, 0.5)), 1, 5)) for name, level in felt.items()},
            "bedtime": round(1430 + late) % 1440,
            "sleep_minutes": asleep,
            "training_load": load,
        }
    give_days(practice.member, days)
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    return practice


def approve(practice, finding):
    decide(practice, finding, when="at_once")


def levers(practice):
    return set(practice.member.findings.filter(type="rule", standing=True).values_list("topic", flat=True))


@pytest.mark.parametrize("answers", [{"lies_awake": True}, {"work": "shifts"}])
def test_an_intake_ends_rules_advice_and_experiments_that_add_time_in_bed(athlete, answers):
    assert levers(athlete) == {"sleep", "bedtime", "training_load"}
    stale = rule(athlete, "bedtime")
    for lever in ("sleep", "training_load"):
        approve(athlete, rule(athlete, lever))
    assert open_advice(athlete.member).count() == 2
    save_intake(member=athlete.member, answers=answers)
    approve(athlete, stale)
    assert [advice.lever for advice in open_advice(athlete.member)] == ["training_load"]
    assert not athlete.member.recommendations.filter(lever="bedtime").exists()
    assert not any(lever.adds_time_in_bed for lever in offered(athlete.member, athlete.coach))
    mine_practice()
    assert levers(athlete) == {"training_load"}


def test_advice_to_sleep_more_ends_once_the_nights_show_lying_awake_and_returns_if_they_were_wrong(athlete):
    for lever in ("sleep", "training_load"):
        approve(athlete, rule(athlete, lever))
    advice = athlete.member.recommendations.get(lever="sleep")

    def lately(minutes):
        nights = {LAST_DAY - timedelta(back): {"sleep_latency_minutes": minutes} for back in range(14)}
        give_days(athlete.member, nights, "oura")
        mine_practice()
        return state_of(advice), {each.lever for each in open_advice(athlete.member)}

    assert lately(70) == (State.UNSUITED, {"training_load"})
    assert lately(10) == (State.ACTIVE, {"sleep", "training_load"})


@pytest.mark.parametrize(
    ("lever", "outcome", "state"), [("sleep", "energy", "stopped"), ("training_load", "soreness", "running")]
)
def test_an_experiment_with_more_sleep_stops_once_the_nights_show_lying_awake(athlete, lever, outcome, state):
    asked = {"member": athlete.member, "coach": athlete.coach, "lever": LEVERS_BY_KEY[lever]}
    experiment = propose(**asked, outcome=outcome, days=design(**asked, outcome=outcome).suggested)
    agree(experiment=experiment)
    nights = {LAST_DAY - timedelta(back): {"sleep_latency_minutes": 70} for back in range(14)}
    give_days(athlete.member, nights, "oura")
    mine_practice()
    assert bool(live_experiment(athlete.member)) == (state == "running")
    advance_trials()
    assert athlete.member.experiments.get().state == state


def test_each_new_lever_can_be_put_to_an_experiment(athlete):
    def target(lever, outcome):
        return design(athlete.member, athlete.coach, LEVERS_BY_KEY[lever], outcome).target.value

    assert 430 <= target("sleep", "energy") <= 470
    assert 1370 <= target("bedtime", "sleep_minutes") <= 1410
    assert 200 <= target("training_load", "soreness") <= 500


def test_a_trial_joins_each_day_to_the_feeling_after_it_even_on_its_last_day(practice):
    give_days(practice.member, {LAST_DAY - timedelta(3 - n): {"energy": n + 1} for n in range(4)})
    stretch = Stretch(practice.member, LAST_DAY - timedelta(3), LAST_DAY - timedelta(1))
    assert stretch.nights("energy").tolist() == [2, 3, 4]


def test_a_coach_sets_a_bedtime_as_a_time_of_day(athlete):
    finding = rule(athlete, "bedtime")
    assert "A safe target" in decide(athlete, finding, when="at_once", target="21:00")
    decide(athlete, finding, when="at_once", target="00:05")
    (advice,) = open_advice(athlete.member)
    assert advice.target == 24 * 60 + 5 and "in bed by 00:05" in advice.action


def test_a_trial_shows_a_feeling_on_the_day_that_it_was_felt(practice):
    give_days(practice.member, {LAST_DAY: {"soreness": 4}})
    stretch = Stretch(practice.member, LAST_DAY - timedelta(3), LAST_DAY - timedelta(1))
    dots = stretch.dots("soreness", stretch.nights("soreness"), stretch.between())
    assert dots == {"dates": [str(LAST_DAY)], "values": [4]}


def test_easy_days_are_not_given_the_average_load_of_all_days():
    days = {"kept": 7, "known": 7, "doubtful": 0, "mean": 386}
    assert adherence_words(days, LEVERS_BY_KEY["training_load"], Units()) == "on target on 7 of 7 known days"


def test_an_easy_day_counts_only_after_a_hard_one_whatever_the_member_says():
    days = table({"training_load": np.resize([800.0, 100, 100, 800, np.nan], 182)})
    said = dict.fromkeys(days.dates.tolist(), True)
    kept = on_target(days, LEVERS_BY_KEY["training_load"], 400, said)
    assert np.flatnonzero(kept[:5] == 1).tolist() == [1, 4]


@pytest.mark.parametrize(
    "night, advised",
    [
        ({"sleep_minutes": 380}, True),
        ({"sleep_minutes": 380, "sleep_latency_minutes": 60}, False),
        ({"sleep_minutes": 560}, False),
    ],
)
def test_the_plan_drops_room_for_seven_hours_once_the_nights_rule_it_out(
    practice, time_machine, night, advised
):
    time_machine.move_to("2026-06-30 12:00 +0000")  # by bedtime the step would be over
    words = {"title": "Room", "text": "Adults need it.", "action": "Wind down early."}
    write_own(
        member=practice.member,
        coach=practice.coach,
        guideline=GUIDELINES["seven_hours"],
        sending=Sending(when="at_once"),
        **words,
    )
    now = timezone.now()
    give_days(practice.member, {now.date() - timedelta(back): night for back in range(2, 8)})
    assert bool(tonight(practice.member, now).steps) == advised


def earlier_nights(columns):
    return {each.family for each in found(columns).values() if "earlier" in told(each).action}


def test_no_insight_asks_for_an_earlier_night_past_nine_hours_or_against_shifts():
    late, lately = 1380 + 90 * on(FRIDAY, SATURDAY) + noise(15), np.arange(182) >= 154
    assert earlier_nights({"bedtime": late % 1440, "sleep_minutes": 450 + noise(20, seed=1)})
    assert not earlier_nights({"bedtime": late % 1440, "sleep_minutes": 570 + noise(20, seed=1)})
    shorter = {"sleep_minutes": 450 - 70 * lately + noise(20)}
    assert "shorter_nights" in earlier_nights(shorter | {"bedtime": 1380 + noise(15, seed=1)})
    rotating = (1380 + 540 * (np.arange(182) % 8 < 3) + noise(15, seed=1)) % 1440
    for bedtime in (rotating, 480 + noise(15, seed=1)):
        assert not earlier_nights(shorter | {"bedtime": bedtime})


@pytest.mark.parametrize(
    "shown_by",
    [
        {"tag:night_shift": on(FRIDAY, SATURDAY)},
        {"tag:late_shift": on(FRIDAY, SATURDAY), "bedtime": 1380 + 150 * on(FRIDAY, SATURDAY) + noise(15)},
        {"bedtime": (1380 + 540 * on(FRIDAY, SATURDAY) + noise(15)) % 1440},
    ],
)
def test_no_insight_asks_for_an_earlier_night_where_shifts_cut_it_short(shown_by):
    asleep = {"sleep_minutes": 420 - 110 * on(FRIDAY, SATURDAY) + noise(20)}
    assert earlier_nights(asleep)
    assert not earlier_nights(asleep | shown_by)


def test_a_rule_from_a_diary_says_that_both_sides_are_one_mornings_answers(athlete):
    def one_morning():
        rules = athlete.member.findings.filter(standing=True)
        return rules.get(key="bedtime:sleep_minutes").evidence["one_morning"]

    assert not one_morning()
    late = np.random.default_rng(1).integers(-6, 7, 91).tolist()
    nights = [{"bedtime": 1340 + 15 * n, "sleep_minutes": 420 - 10 * n + at % 9} for at, n in enumerate(late)]
    give_days(athlete.member, {LAST_DAY - timedelta(back): each for back, each in enumerate(nights)})
    mine_practice()
    assert one_morning()


@pytest.mark.parametrize(("source", "round_to", "one_morning"), [("recalled", 1, True), ("oura", 30, False)])
def test_the_source_and_not_the_roundness_says_whether_sleep_was_a_mornings_answer(
    practice, source, round_to, one_morning
):
    asleep = np.random.default_rng(0).normal(440, 60, 90) // round_to * round_to
    dates = [LAST_DAY - timedelta(back) for back in range(90, 0, -1)]
    nights = dict(zip(dates, asleep.tolist(), strict=True))
    give_days(practice.member, {day: {"sleep_minutes": each} for day, each in nights.items()}, source)
    felt = {day + timedelta(1): {"energy": 2 + (each > 400) + (each > 470)} for day, each in nights.items()}
    give_days(practice.member, felt, "own")
    mine_practice()
    assert practice.member.findings.get(key="sleep:energy").evidence["one_morning"] == one_morning


@pytest.fixture
def short_sleeper(practice):
    random = np.random.default_rng(0)
    nights = [{"sleep_minutes": round(random.normal(370, 15))} for _ in range(60)]
    give_days(practice.member, {LAST_DAY - timedelta(back): each for back, each in enumerate(nights)})
    accept_catalogue(lead=practice.lead)
    mine_practice()
    return practice


def short_sleep(practice):
    return practice.member.findings.get(family="short_sleep", standing=True)


def test_a_shift_worker_is_not_told_that_they_lie_awake(short_sleeper):
    save_intake(member=short_sleeper.member, answers={"work": "shifts"})
    mine_practice()
    action = as_drafted(short_sleep(short_sleeper))["action"]
    assert action and "awake" not in action and "earlier" not in action
    approve(short_sleeper, short_sleep(short_sleeper))
    assert open_advice(short_sleeper.member).count() == 1


@pytest.mark.parametrize("sent_first", [True, False])
def test_an_intake_ends_an_insights_earlier_bedtime_too(short_sleeper, sent_first):
    finding = short_sleep(short_sleeper)
    assert "earlier" in as_drafted(finding)["action"]
    if sent_first:
        approve(short_sleeper, finding)
        assert open_advice(short_sleeper.member).count() == 1
    save_intake(member=short_sleeper.member, answers={"lies_awake": True})
    if not sent_first:
        approve(short_sleeper, finding)
    assert short_sleeper.member.recommendations.count() == sent_first
    assert not open_advice(short_sleeper.member)
