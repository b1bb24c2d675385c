import pytest
from hypothesis import given
from hypothesis import strategies as st

from coaching.advice.models import Recommendation
from devices.metrics import Unit, metric
from devices.units import Units
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY
from insights.catalogue.targets import rule_target
from insights.catalogue.topics import TOPICS
from insights.models import Validation
from insights.telling.targets import contradiction, retargeted, with_aim
from tests.coaching.review.desk import decide, insight, rule

AMOUNTS = [lever for lever in LEVERS if metric(lever.habit).unit not in (Unit.YES_NO, Unit.SCALE)]


def measured():
    return Recommendation.objects.values_list("lever", "habit", "direction", "target", "outcome").get()


def test_a_rules_target_is_what_the_member_did_on_their_better_days(desk):
    decide(desk, rule(desk, "exercise"))
    assert measured() == ("exercise", "exercise_minutes", 1, 40, "sleep_latency_minutes")
    assert "40 min" in Recommendation.objects.get().action


def test_an_insights_target_is_one_walk_beyond_the_days_it_is_about(desk):
    decide(desk, insight(desk, "steps"))
    lever, _, direction, target, outcome = measured()
    assert (lever, direction, outcome) == ("steps", 1, "") and 6700 <= target <= 7300  # 5,000 and 20 minutes
    assert f"at least {target:,.0f} steps a day" in Recommendation.objects.get().action


@pytest.mark.parametrize(
    ("words", "target"), [("Exercise for 20 minutes.", 20), ("Train for 4 hours.", None)]
)
def test_a_leads_own_amount_becomes_the_target_if_it_is_safe(desk, words, target):
    Validation.objects.create(key="exercise", by=desk.lead, enabled=True, action=words)
    decide(desk, rule(desk, "exercise"))
    assert Recommendation.objects.values_list("action", "target").get() == (words, target)


def test_praise_is_sent_only_with_the_coachs_own_words_and_sets_no_target(desk):
    praise = desk.member.findings.get(family="enough_steps")
    decide(desk, praise)
    assert not Recommendation.objects.exists()
    decide(desk, praise, action="Tell me about your favourite walk.")
    assert measured() == ("", "", 0, None, "")


def test_the_words_follow_an_edited_target(desk):
    decide(desk, rule(desk, "exercise"), target="25")
    sent = Recommendation.objects.get()
    assert sent.target == 25 and "25 min" in sent.action and "40" not in sent.action


def test_a_target_is_typed_in_the_members_units_and_stored_in_metric(desk):
    desk.member.imperial = True
    desk.member.save()
    decide(desk, rule(desk, "bedroom_temp"), target="68")
    sent = Recommendation.objects.get()
    assert sent.target == 20 and "68 °F" in sent.action and "68 °F" in sent.aim


def test_words_that_give_another_amount_are_refused_and_kept(desk):
    finding, words = rule(desk, "exercise"), "Exercise for 90 minutes."
    card = decide(desk, finding, action=words)
    assert "Your words say 90 minutes" in card and words in card and not Recommendation.objects.exists()
    assert "It has no target" in decide(desk, finding, action=words, no_target="on")


def test_a_coach_may_stand_by_an_amount_that_cairn_doubts(desk):
    decide(desk, rule(desk, "exercise"), action="Take a 20-minute walk twice a day.", words_checked="on")
    assert measured()[3] == 40


def test_words_that_no_list_knows_keep_their_target(desk):
    assert "Its target is" in decide(desk, rule(desk, "exercise"), action="Play padel.", target="40")
    assert measured()[3] == 40


@pytest.mark.parametrize(
    ("lever", "target"),
    [
        ("exercise", "151"),
        ("exercise", "-5"),
        ("bedroom_temp", "12"),
        ("bedroom_temp", "26"),
        ("alcohol", "5"),
    ],
)
def test_an_unsafe_target_is_refused(desk, lever, target):
    assert "A safe target" in decide(desk, rule(desk, lever), target=target)
    assert not Recommendation.objects.exists()


@pytest.mark.parametrize(
    ("lever", "target", "words", "other"),
    [
        ("exercise", 90, "Train for 1 h 30 min.", ""),
        ("exercise", 90, "Train for 1.5 hours.", ""),
        ("exercise", 30, "Train for 1 h 30 min.", "1 h 30 min"),
        ("exercise", 30, "Take a 20-minute ride at 18:30.", "20-minute"),
        ("steps", 9000, "Try 9k steps, with a 15-minute walk.", ""),
        ("steps", 9000, "Try 19,000 steps.", "19,000 steps"),
        ("screens", 120, "No phone for 30 minutes before bed.", ""),
        ("meal_to_bed", 180, "Eat 2 hours before bed.", "2 hours"),
        ("alcohol", 0, "Keep to 1 drink.", "1 drink"),
        ("bedroom_temp", 18, "Set it to 21 degrees.", "21 degrees"),
    ],
)
def test_amounts_are_read_as_people_write_them(lever, target, words, other):
    assert contradiction(words, LEVERS_BY_KEY[lever], target, Units()) == other


@given(st.sampled_from(AMOUNTS), st.integers(1, 2000), st.integers(1, 2000), st.booleans())
def test_retargeted_words_give_the_new_target_and_not_the_old(lever, old, new, imperial):
    units = Units(imperial)
    words = retargeted(with_aim("Try.", lever, old, units), lever, old, new, units)
    assert words == with_aim("Try.", lever, new, units)


@given(st.sampled_from(AMOUNTS), st.floats(0, 1), st.floats(0, 1))
def test_a_draft_never_passes_its_levers_limits(lever, better, worse):
    top = metric(lever.habit).high
    side = {"mean": worse * top, "nights": 20}
    facts = {"lever": lever.key, "healthy": lever.healthy, "outcome": "", "less": side, "more": side}
    target = rule_target(facts | {"target": better * top})
    if lever.habit == "alcohol_drinks" and worse * top >= 4:
        assert target is None
        return
    assert target.low <= target.value <= target.high
    furthest = target.high if lever.healthy > 0 else target.low
    assert lever.limit is None or lever.healthy * (furthest - lever.limit) <= 0
    assert lever.ceiling is None or target.high <= lever.ceiling


@pytest.mark.parametrize("guideline", GUIDELINES.values(), ids=GUIDELINES)
def test_a_guideline_agrees_with_its_target_and_keeps_to_the_levers_limit(guideline):
    assert guideline.topic in TOPICS
    if target := guideline.target:
        lever = target.lever
        assert lever.habit in TOPICS[guideline.topic].metrics and target.low <= target.value <= target.high
        assert not (target.adjustable and contradiction(guideline.action, lever, target.value, Units()))
        assert lever.limit is None or all(
            lever.healthy * (e - lever.limit) <= 0 for e in (target.low, target.high)
        )
