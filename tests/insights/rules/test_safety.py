import numpy as np
import pytest

from devices.metrics import metric, tag_name
from devices.units import Units
from insights.catalogue.choices import Choice
from insights.catalogue.hypotheses import hypotheses
from insights.catalogue.levers import LEVERS
from insights.catalogue.tags import form_of_tag, objection
from insights.telling.rules import tell
from tests.insights.rules.members import rules_of, table_of, workouts

MORE_IS_HEALTHY = {"exercise_minutes", "steps", "meal_to_bed_minutes", "tag:worked_out", "sleep_minutes"}
LESS_IS_BETTER = {"sleep_latency_minutes", "soreness"}
USUAL = {"steps": 8000, "stress": 3, "bedroom_temp_c": 20, "alcohol_drinks": 2, "bedtime": 1380}
USUAL |= {"sleep_minutes": 420}


def planted(lever, sign):
    """The lever's first outcome follows the habit closely: for the better where `sign` is 1."""
    random = np.random.default_rng(1)
    more = np.repeat(random.random(60) < 0.4, 3) if "week" in lever.key else random.random(180) < 0.4
    habit = more if lever.habit.startswith("tag:") else USUAL.get(lever.habit, 50) * (0.95 + 0.1 * more)
    dose = np.convolve(more, [0] + [0.5] * 7)[:180] if "week" in lever.key else more
    if lever.key == "steady_bedtime":
        habit = 1380 + more * random.choice([-90, 90], 180)
    outcome = lever.outcomes[0]
    helps = (1 if lever.habit in MORE_IS_HEALTHY else -1) * (-1 if outcome in LESS_IS_BETTER else 1)
    if outcome in ("energy", "soreness"):
        return table_of(
            **{lever.habit: habit, outcome: random.normal(3 + sign * helps * np.roll(dose, 1), 0.3)}
        )
    return table_of(**{lever.habit: habit, outcome: 50 + 10 * sign * helps * dose + random.normal(0, 2, 180)})


@pytest.mark.parametrize("lever", LEVERS, ids=lambda lever: lever.key)
def test_an_effect_is_told_in_the_safe_direction_and_never_in_the_other(lever):
    key = f"{lever.key}:{lever.outcomes[0]}"
    rule = rules_of(planted(lever, 1))[key]
    account = tell(rule.facts, rule.evidence, Units(), {})
    assert "{" not in account.sentence + account.action
    assert "cause" not in account.sentence + account.why_sure
    assert key not in rules_of(planted(lever, -1))


def test_nobody_is_sent_to_bed_earlier_in_order_to_fall_asleep_sooner():
    assert not {lever.habit for lever in LEVERS} & {"in_bed_minutes", "wake_time", "time_awake_minutes"}
    random = np.random.default_rng(0)
    bedtime = 1380 + random.normal(0, 40, 200)
    early_is_better = 15 + (bedtime - 1300) / 10 + random.normal(0, 2, 200)
    assert not rules_of(table_of(bedtime=bedtime, sleep_latency_minutes=early_is_better))


def test_a_cold_bedroom_is_never_made_colder():
    random = np.random.default_rng(0)
    cold = random.uniform(11, 16, 150)
    noise = random.normal(0, 2, 150)
    assert not rules_of(table_of(bedroom_temp_c=cold, awake_minutes=4 * cold + noise))
    rule = rules_of(table_of(bedroom_temp_c=cold + 2.5, awake_minutes=4 * cold + noise))
    assert rule["bedroom_temp:awake_minutes"].facts["target"] == 16


def test_a_heavy_drinkers_better_days_are_not_the_target():
    random = np.random.default_rng(0)
    drinks = random.choice([5, 9], 120)
    rule = rules_of(table_of(alcohol_drinks=drinks, resting_hr=55 + drinks + random.normal(size=120)))
    assert rule["alcohol:resting_hr"].facts["target"] == 2


@pytest.mark.parametrize(
    "words",
    ["Flu", "Covid", "Injury", "Melatonin", "CPAP", "Sleep aid", "Prescription", "Period", "Migraines"],
)
def test_illness_and_medicines_are_neither_a_lever_nor_an_insights_context(words):
    tag = tag_name(words)
    assert objection(tag, 1) and objection(tag, -1) and form_of_tag(tag) is None


@pytest.mark.parametrize("words", ["Meditation", "Pillow spray", "Fluids", "Painting", "Read a book"])
def test_a_harmless_tag_is_not_taken_for_a_word_that_it_begins_with(words):
    assert not objection(tag_name(words), 1) and form_of_tag(tag_name(words))


@pytest.mark.parametrize(
    "tag",
    [
        "tag:alcohol",
        "tag:red_wine",
        "tag:sleeping_pills",
        "tag:night_shift",
        "tag:liquor",
        "tag:espresso",
        "tag:free_beer",
        "tag:wine_but_no_coffee",
    ],
)
def test_a_coach_cannot_make_more_of_a_harmful_tag_the_healthy_way(tag):
    assert objection(tag, 1)
    assert not [
        pair for pair in hypotheses({}, {tag: 1}) if pair.lever.habit == tag and pair.lever.healthy > 0
    ]


@pytest.mark.parametrize(("tag", "healthy"), [("tag:no_alcohol", 1), ("tag:wine", -1), ("tag:meditation", 1)])
def test_a_harmless_tag_of_a_members_own_becomes_a_rule(tag, healthy):
    days = workouts()
    done = (days["exercise_minutes"] > 0) == (healthy > 0)
    table = table_of(**{tag: done}, sleep_latency_minutes=days["sleep_latency_minutes"])
    assert not rules_of(table)
    assert rules_of(table, tags={tag: healthy})[f"{tag}:sleep_latency_minutes"].facts["direction"] == -healthy


@pytest.mark.parametrize("key", ["exercise", "exercise:sleep_latency_minutes"])
def test_a_lead_switches_off_a_lever_or_one_pair(key):
    assert not rules_of(table_of(**workouts()), {key: Choice(enabled=False)})
    assert rules_of(table_of(**workouts()), {"exercise:hrv_ms": Choice(enabled=False)})


def test_the_catalogue_names_real_metrics_and_never_adjusts_a_lever_for_itself():
    pairs = {pair.key: pair for pair in hypotheses({})}
    assert all(metric(pair.outcome) and metric(pair.lever.habit) for pair in pairs.values())
    confounders = pairs["caffeine:sleep_minutes"].confounders
    assert {"bedtime", "time_awake_minutes", "stress"} <= set(confounders)
    assert not {"caffeine_mg", "late_caffeine_mg", "tag:caffeine"} & set(confounders)
