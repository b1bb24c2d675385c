from datetime import timedelta

import pytest

from accounts.kinds import EVERYTHING, Kind
from coaching.advice.selectors.own_targets import daily_tick
from coaching.advice.services.restrictions import rule_out
from coaching.advice.services.sending import write_own
from coaching.goals.models import Goal
from coaching.intake.services import report_drowsy_driving
from coaching.weight.services import hide_weight
from insights.catalogue.choices import Choice
from insights.catalogue.guidelines import GUIDELINES
from insights.services.catalogue import accept_catalogue, validate
from tests.coaching.diary.conftest import DAY, at
from tests.coaching.measures.measured import MIGRAINE, measure
from tests.coaching.schedules.test_a_sleep_schedule_is_obeyed import schedule
from tests.coaching.weeks.reviews import decide, drafted, week_of
from tests.practice import give_days, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


def test_it_holds_the_goal_the_start_and_how_advice_was_kept(practice, clock):
    mia = practice.member
    clock.move_to(at("09:00", -4).timestamp())
    advice = {"title": "Stretch", "text": "", "action": "Stretch.", "target": daily_tick("Stretch")}
    write_own(member=mia, coach=practice.coach, **advice)
    clock.move_to(at("09:00", 1).timestamp())
    give_days(mia, week_of(DAY - timedelta(14), steps=[4000] * 7))
    give_days(mia, week_of(steps=[6000] * 7, **{"tag:stretch": [1, 1, 1, 0, 1, 0, None]}))
    aim = {"metric": "steps", "target": 8000, "at_least": True, "set_on": DAY - timedelta(13)}
    Goal.objects.create(member=mia, text="Walk more", **aim)
    draft = drafted(mia)
    assert "at least 8,000 steps. You are now at 6,000 steps, and started at 4,000 steps" in draft.text
    assert "“Stretch” on 2 of 4 days" in draft.text  # not the days before it was sent
    assert "nearer to your goal" in draft.text and "Stretch" in draft.action


def test_a_new_device_is_no_win(practice):
    give_days(practice.member, week_of(DAY - timedelta(7), sleep_minutes=[330] * 7), "fitbit")
    give_days(practice.member, week_of(sleep_minutes=[400] * 7), "oura")
    assert "week before" not in drafted(practice.member).text


def test_whoever_lies_awake_is_not_sent_to_bed_earlier(practice):
    give_days(practice.member, week_of(sleep_minutes=[330] * 7, in_bed_minutes=[380] * 7))
    assert "earlier" in drafted(practice.member).action
    give_days(practice.member, week_of(sleep_minutes=[330] * 7, in_bed_minutes=[520] * 7))
    assert "earlier" not in drafted(practice.member).action


def test_a_draft_follows_restrictions_and_consent_at_once(practice, waiting):
    mia = practice.member
    assert "walk" in drafted(mia).action
    rule_out(member=mia, coach=practice.coach, topic="steps")
    assert "walk" not in drafted(mia).action
    assert "never to advise" in decide(practice, "approve", action="Go for a run.").text
    assert "stress" in drafted(mia).text
    share(mia, kinds=EVERYTHING & ~Kind.HABITS)
    assert "stress" not in drafted(mia).text


@pytest.mark.parametrize("entry", ["steps", "few_steps"])
def test_a_step_that_the_lead_switched_off_is_not_drafted(practice, waiting, entry):
    assert "walk" in drafted(practice.member).action
    validate(lead=practice.lead, entry=entry, choices={entry: Choice(enabled=False)})
    assert "walk" not in drafted(practice.member).action


def test_a_step_is_in_the_leads_words(practice, waiting):
    validate(lead=practice.lead, entry="few_steps", choices={"few_steps": Choice(action="Stroll or roll.")})
    assert drafted(practice.member).action.endswith(" Stroll or roll.")


def test_a_sleep_schedule_is_reviewed_and_no_step_contradicts_it(practice, clock):
    mia = practice.member
    clock.move_to(at("12:00", -6).timestamp())
    advice = {"title": "Rest more", "text": "", "action": "Turn in at ten.", "topic": "sleep_length"}
    write_own(member=mia, coach=practice.coach, **advice)
    schedule(mia)  # 00:30 to 06:30
    clock.move_to(at("12:00", 1).timestamp())
    for bedtimes, kept in (([30] * 5 + [1380] * 2, "5 of 7 nights"), ([30] * 7, "all 7 nights")):
        give_days(mia, week_of(bedtime=bedtimes, wake_time=[390] * 7, sleep_minutes=[310] * 7))
        draft = drafted(mia)
        assert f"kept to your sleep schedule on {kept}" in draft.text and "slept 5 h 10 min" in draft.text
        assert "your sleep schedule" in draft.action and "Rest more" not in draft.text + draft.action
    report_drowsy_driving(member=mia)
    assert "is paused" in drafted(mia).action and "schedule" not in drafted(mia).text


def test_period_days_change_no_word_or_date(practice):
    mia = practice.member
    give_days(mia, week_of(DAY - timedelta(2), steps=[5000] * 7))
    before = drafted(mia)
    give_days(mia, {DAY - timedelta(20): {"period": 1}})
    give_days(mia, week_of(period=[None, None, None, None, 1, 1, 1]))
    assert (drafted(mia), mia.weekly_reviews.get().ending) == (before, DAY - timedelta(2))


SHORT_OF_BOTH = {"sleep_minutes": [440] * 7, "steps": [3000] * 7, "stress": [3, 4, 3, 4, 3, 4, 4]}


@pytest.mark.parametrize(
    ("words", "told", "step"),
    [
        ("Feel calmer at work", "Your stress averaged", "restores you"),
        ("Walk to the shops", "Your step count averaged", "15-minute walk"),
        ("Drink less", "You slept", "no record of your alcohol"),
        ("Drink on two evenings a week at most", "You slept", "no record of your alcohol"),
        ("Drink less coffee", "You slept", "no record of your caffeine"),
        ("Squat 100 kg", "You slept", "15-minute walk"),
    ],
)
def test_a_goal_in_words_chooses_what_is_told_first_and_the_step(practice, words, told, step):
    give_days(practice.member, week_of(**SHORT_OF_BOTH, weight_kg=[80] * 7))
    practice.member.goals.create(text=words)
    draft = drafted(practice.member)
    assert draft.text.splitlines()[2].startswith(told) and step in draft.action
    assert "80 kg" not in draft.text


def test_a_runner_is_told_of_even_two_runs(practice):
    runs = [None, 60, None, None, None, 100, None]
    give_days(practice.member, week_of(sleep_minutes=[450] * 7, steps=[9000] * 7, exercise_minutes=runs))
    practice.member.goals.create(text="A half marathon in June")
    draft = drafted(practice.member)
    assert "exercise on 2 days, 2 h 40 min in all" in draft.text.splitlines()[2]
    assert "training" in draft.action


@pytest.mark.parametrize(
    ("daily", "step"), [(0.2, "this is faster"), (0.07, "heading for your goal"), (0, "meals and activity")]
)
def test_a_weight_goals_step_follows_the_pace_and_goes_when_weight_is_hidden(practice, daily, step):
    mia = practice.member
    give_days(mia, {DAY - timedelta(n): {"weight_kg": 85 + daily * n, "mood": 4} for n in range(28)})
    mia.goals.create(
        text="Lighter", metric="weight_kg", target=75, at_least=False, set_on=DAY - timedelta(27)
    )
    assert step in drafted(mia).action
    mia.goals.update(metric="", text="Lose 10 kg")
    assert "Your weight trend is" in drafted(mia).text
    hide_weight(member=mia, hidden=True)
    draft = drafted(mia)
    assert "trend" not in draft.text and "kg a week" not in draft.text + draft.action


def test_the_history_that_someone_brings_is_not_their_start(practice):
    give_days(practice.member, week_of(DAY - timedelta(70), steps=[12_000] * 7))
    give_days(practice.member, week_of(steps=[5000] * 7))
    practice.member.imports.create(name="Old watch", state="done")
    practice.member.imports.update(created_at=at("09:00", -6))
    assert "12,000" not in drafted(practice.member).text


def test_advice_with_no_target_is_the_step_for_two_weeks_and_no_longer(practice, clock):
    mia, steps = practice.member, []
    write_own(member=mia, coach=practice.coach, title="A dip", text="", action="Rest for a few days.")
    for days in (7, 21):
        clock.move_to(at("09:00", days + 1).timestamp())
        give_days(mia, week_of(DAY + timedelta(days), mood=[4] * 7))
        steps.append(drafted(mia).action)
    assert steps[0].endswith("Rest for a few days.") and steps[1].startswith("Change nothing")


def test_a_yes_or_no_that_a_goal_is_about_is_counted(practice):
    give_days(practice.member, week_of(DAY - timedelta(7), **{"tag:migraine": [1, 1, 1, 0, 0, 0, 0]}))
    give_days(practice.member, week_of(**{"tag:migraine": [0, 1, 0, 0, None, 0, 0]}))
    practice.member.goals.create(text="Fewer", metric="tag:migraine", target=0, at_least=False, set_on=DAY)
    assert "“Migraine” on 1 of 6 days, against 3 of 7 days the week before" in drafted(practice.member).text


def test_a_runners_light_week_gets_no_beginners_step(practice):
    give_days(practice.member, week_of(DAY - timedelta(7), exercise_minutes=[60, 0, 60, 0, 0, 90, 0]))
    give_days(practice.member, week_of(exercise_minutes=[0, 40, 0, 0, 0, 60, 0]))
    practice.member.goals.create(
        text="Run", metric="exercise_minutes", target=30, at_least=True, set_on=DAY - timedelta(6)
    )
    assert drafted(practice.member).action.startswith("Tell me how your body took this week’s training")


def test_better_nights_once_a_period_has_come_are_no_win(practice):
    accept_catalogue(lead=practice.lead)
    mia = practice.member
    give_days(mia, week_of(DAY - timedelta(7), sleep_minutes=[350] * 7) | week_of(sleep_minutes=[410] * 7))
    give_days(mia, {DAY - timedelta(back): {"period": 1} for back in (34, 6)}, "fitbit")
    mia.goals.create(
        text="Rest", metric="sleep_minutes", target=400, at_least=True, set_on=DAY - timedelta(6)
    )
    draft, coach = drafted(mia), signed_in(practice.coach)
    assert "You slept 6 h 50 min" in draft.text and "One win: you kept a record" in draft.text
    assert "Less of this week than of the last fell before a period" in coach.get("/weeks/").text
    assert "period" not in draft.text + draft.action and Kind.CYCLE not in draft.kinds
    share(mia, kinds=EVERYTHING & ~Kind.CYCLE)
    page = coach.get("/weeks/").text
    assert "you met your goal" in page and "period" not in page


def advised_to_move(practice, minutes):
    """Four weeks ago. They log four workouts a week, and nothing on the other days."""
    move = GUIDELINES["weekly_exercise"]
    words = {"title": move.title, "text": move.text, "action": move.action}
    write_own(member=practice.member, coach=practice.coach, guideline=move, **words)
    practice.member.recommendations.update(released_at=at("09:00", -28))
    days = [DAY - timedelta(back) for back in range(28) if back % 7 % 2 == 0]
    give_days(practice.member, {day: {"exercise_minutes": minutes} for day in days})


@pytest.mark.parametrize(
    ("minutes", "kept", "step"),
    [(30, "recorded too little for", "seems hard to keep to"), (40, "kept to", "Carry on")],
)
def test_a_weekly_target_counts_only_what_was_logged(practice, minutes, kept, step):
    advised_to_move(practice, minutes)
    draft = drafted(practice.member)
    assert f"{kept} “Move through the week” this week" in draft.text and step in draft.action


@pytest.mark.parametrize(("before", "now"), [(200, 0), (0, 200)])
def test_a_weekly_target_is_judged_by_this_weeks_total(practice, before, now):
    advised_to_move(practice, 10)
    week_before = {DAY - timedelta(7): {"exercise_minutes": before}}
    give_days(practice.member, week_before | {DAY: {"exercise_minutes": now}})
    draft = drafted(practice.member)
    assert ("kept to “Move" in draft.text, "hard to keep to" in draft.action) == (bool(now), not now)


def test_reaching_a_target_weight_comes_before_other_advice(practice):
    advised_to_move(practice, 40)
    give_days(practice.member, week_of(weight_kg=[74] * 7))
    practice.member.goals.create(text="Lighter", metric="weight_kg", target=75, at_least=False, set_on=DAY)
    assert drafted(practice.member).action.startswith("You are at your target")


def test_nobody_is_told_to_keep_to_a_shortfall(practice):
    advised_to_move(practice, 30)
    practice.member.recommendations.update(family="little_exercise", title="Short of 150 minutes")
    draft = drafted(practice.member)
    assert "Short of" not in draft.text + draft.action
    assert draft.action.startswith("Your target of at least 2 h 30 min of exercise a week seems hard")


def test_a_week_on_a_schedule_gives_efficiency_and_time_asleep_whatever_the_goal(practice):
    practice.member.goals.create(text="Stop lying awake")
    schedule(practice.member)
    night = {"sleep_minutes": 306, "in_bed_minutes": 360, "sleep_latency_minutes": 20, "night_rating": 3}
    give_days(
        practice.member, {DAY - timedelta(back): night | {"sleep_efficiency_pct": 85} for back in range(7)}
    )
    text = drafted(practice.member).text
    assert (
        "efficiency averaged 85%" in text and "slept 5 h 6 min" in text and "fall asleep averaged 20" in text
    )


@pytest.mark.parametrize(("last_day", "won"), [(0, True), (None, False), (1, False)])
def test_a_whole_week_without_an_attack_is_the_win(practice, last_day, won):
    name = measure(MIGRAINE).name
    practice.member.goals.create(text="Fewer migraines")
    give_days(practice.member, week_of(**{name: [0] * 6 + [last_day]}, steps=[9000] * 7))
    assert ("a whole week without migraine" in drafted(practice.member).text) == won
