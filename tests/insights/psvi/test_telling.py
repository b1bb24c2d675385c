import numpy as np
import pytest

from devices.units import Units
from insights.catalogue.choices import Choice
from insights.catalogue.families import FAMILIES
from insights.telling.insights import check_wording, example, tolerances
from tests.insights.psvi.members import FRIDAY, MONDAY, SATURDAY, SUNDAY, found, latest, noise, on, told

ACTIVITY = FAMILIES["weekday_activity"]


def only(columns, kind):
    (draft,) = found(columns, kind).values()
    return draft


def test_a_sentence_gives_both_means_and_the_action_goes_to_the_worse_side():
    account = told(only({"steps": 8000 - 2460 * on(MONDAY)}, "weekday"))
    assert account.sentence == (
        "On Mondays, you take about 2,500 fewer steps than on other days: 5,540 steps against 8,000 steps."
    )
    assert account.action.startswith("On Mondays, add a 20-minute walk")
    assert [(group.label, len(group.values), group.dates[0]) for group in account.picture.groups] == [
        ("On Mondays", 26, "2025-01-06"),
        ("On other days", 156, "2025-01-07"),
    ]
    busy_weekends = only({"steps": 5000 + 2460 * on(SATURDAY, SUNDAY)}, "weekday")
    assert told(busy_weekends).action.startswith("On weekdays, build")


def test_a_title_says_which_way_the_difference_goes():
    assert told(only({"stress": 3.5 - 1.5 * on(MONDAY)}, "weekday")).title == "Stress: lower on Mondays"
    late = only({"bedtime": 1430 + 90 * on(MONDAY)}, "weekday")
    assert told(late).title == "Bedtime: later on Monday nights"


def test_numbers_are_in_the_members_units():
    warm = only({"bedroom_temp_c": 20 + 2.5 * on(MONDAY)}, "weekday")
    assert (
        "4.5 °F warmer than on other nights: 72.5 °F against 68 °F"
        in told(warm, Units(imperial=True)).sentence
    )
    late = only({"bedtime": 1410 + 75 * on(FRIDAY, SATURDAY)}, "weekday")
    assert (
        "1 h 15 min later than on weeknights: 12:45 am against 11:30 pm"
        in told(late, Units(twelve_hour=True)).sentence
    )


def test_getting_up_after_friday_night_is_saturday_morning():
    sentence = told(only({"wake_time": 420 + 90 * on(FRIDAY)}, "weekday")).sentence
    assert sentence.startswith("On Saturday mornings, you get up about 1 h 30 min later")


def test_a_period_is_dated_by_the_data_and_not_by_today():
    sentence = told(only({"sleep_minutes": 450 - 60 * latest(28) + noise(5)}, "period")).sentence
    assert sentence.startswith("In the 4 weeks to 6 July, you slept about")


def test_a_guideline_is_drawn_and_three_weeks_are_not_called_eight():
    account = told(only({"sleep_minutes": np.full(21, 375)}, "benchmark"))
    assert account.sentence.startswith(
        "In the 3 weeks to 26 January, you slept 6 h 15 min a night, about 45 min"
    )
    assert account.picture.guideline == 420


def test_a_leads_words_are_used():
    choices = {ACTIVITY.key: Choice(wording="{context}: {value}. {finding}!", action="Dance {when}.")}
    account = told(only({"steps": 8000 - 2000 * on(MONDAY)}, "weekday"), choices=choices)
    assert account.sentence == "On Mondays: 6,000 steps. You take about 2,000 fewer steps!"
    assert account.action == "Dance on Mondays. Aim for at least 7,500 steps a day."


def test_a_tags_name_stays_text():
    marked = noise(1) > 0.5
    account = told(only({"steps": 8000 - 3000 * marked, r"tag:{value}\1<b>": marked}, "context"))
    assert r"“{value}\1<b>”" in account.sentence


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_each_family_has_an_example_and_passes_its_own_check(family):
    check_wording(family, family.wording)
    check_wording(family, family.action)
    sentence = example(family, {}).sentence
    assert sentence[0].isupper() and sentence.endswith(".") and any(map(str.isdigit, sentence))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{value.__class__}", "not a placeholder"),
        ("{jet_lag}", r"Choose from \{context\}"),
        ("{value", "no partner"),
        ("x" * 501, "500 characters"),
    ],
)
def test_bad_wording_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        check_wording(ACTIVITY, text)


def test_tolerances_are_told_as_the_lead_has_scaled_them():
    assert tolerances(ACTIVITY, {ACTIVITY.key: Choice(tolerance=2)}).startswith(
        "1,600 steps; Exercise: 30 min"
    )
