from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from cairn.demo.simulation.migraines import USUAL_RISK, with_migraines
from coaching.advice.gate import open_advice
from coaching.diary.own_measures import due_on
from coaching.measures.services import definitions
from coaching.trials.models import FollowUp
from coaching.trials.selectors.proposals import offered
from coaching.trials.services.experiments import agree, propose
from devices.daytable import DayTable
from devices.own_measures import OwnMeasure
from insights.catalogue.hypotheses import hypotheses
from insights.catalogue.levers import lever_of
from insights.methods.rules import summarise
from insights.selectors import finding_text, findings_for
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from insights.telling.risks import how_often
from tests.coaching.measures.measured import MIGRAINE, PAIN, measure
from tests.coaching.trials.story import START, go_to, noon, read
from tests.practice import LAST_DAY, give_days, share

WATER = OwnMeasure("own:water", "Water", is_outcome=False, better=1, high=20, unit="glasses")


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(noon(START)) as traveller:
        yield traveller


def give(member, columns, last=LAST_DAY):
    rows = list(zip(*columns.values(), strict=True))[::-1]
    days = {
        last - timedelta(n): dict(zip(columns, map(float, row), strict=True)) for n, row in enumerate(rows)
    }
    give_days(member, days)


def mine(practice):
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    return {each.key: each for each in findings_for(practice.coach)}


def test_a_rare_outcome_is_told_as_a_risk_in_counts_and_its_advice_is_followed_up(practice, clock):
    """30 short nights, 15 of them before an attack, and 4 attacks after the other nights."""
    member, name = practice.member, measure(MIGRAINE, "--kind", "body").name
    random, sleep, attacks = np.random.default_rng(0), np.zeros(151), np.zeros(151)
    nights = random.permutation(random.integers(2, 7, 34).cumsum())
    sleep += random.integers(440, 480, 151)
    sleep[nights[:30]] = 330
    attacks[nights[:15] + 1] = attacks[nights[30:34] + 1] = 1
    give(member, {"sleep_minutes": sleep, name: attacks})

    rule = mine(practice)["sleep:own:migraine"]
    assert finding_text(rule, {}).sentence == (
        "Migraine began after 1 in 2 short nights, and 1 in 25 others "
        "(15 of 30 nights of 5 h 30 min or less, against 4 of 101)."
    )
    for page in (reverse("finding", args=[rule.pk]), reverse("member_findings", args=[member.pk])):
        assert "Migraine" in read(practice.coach, page)
    share(member, kinds=EVERYTHING & ~Kind.BODY)
    assert not [each for each in findings_for(practice.coach) if name in each.metrics]
    share(member)

    practice.approve(mine(practice)["sleep:own:migraine"], "Short nights go with it.", "Make room for sleep.")
    assert due_on(member, START) == [name]
    assert "chance of “Migraine”" in read(member, reverse("today"))
    give(member, {"sleep_minutes": [480] * 30, name: [0] * 30}, last=START + timedelta(29))
    go_to(clock, 31)
    assert "igraine" in read(practice.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))
    assert FollowUp.objects.get().verdict in ("helped", "no_sign")


def test_an_attack_that_lasts_and_changes_habits_is_no_evidence_about_them(db):
    """Taken day by day, fewer steps plainly come before an attack day. With no effect, mean z is 0 ± 0.22."""
    name, random, found, plain = measure(MIGRAINE).name, np.random.default_rng(1), [], []
    for _ in range(20):
        columns = with_migraines(random, 150, raised=USUAL_RISK, goes_on=0.6)
        table = DayTable(np.datetime64("2026-01-05") + np.arange(150), columns)
        found.append(summarise(table, hypotheses({}, recorded=columns)))
        plain.append(np.corrcoef(columns["steps"][:-1], columns[name][1:])[0, 1] * 150**0.5)
    assert np.mean(plain) < -3
    for key in ("steps:own:migraine", "exercise:own:migraine", "steps:resting_hr"):
        assert abs(np.mean([each[key]["z"][0] for each in found if key in each])) < 0.7, key


@pytest.fixture
def water(practice):
    """Each glass takes half a point off the next day's pain."""
    defined, random = definitions.define(by=practice.coach, wanted=WATER), np.random.default_rng(2)
    glasses = random.integers(2, 11, 120)
    pain = (8 - 0.5 * np.roll(glasses, 1) + random.normal(0, 1, 120)).round().clip(0, 10)
    give(practice.member, {WATER.name: glasses, measure(PAIN).name: pain})
    return defined


def accept(practice, defined):
    definitions.accept(lead=practice.lead, name=defined.name, as_read=definitions.version_of(defined))


def test_a_coachs_habit_is_advice_only_while_it_is_accepted_and_in_use(practice, water):
    member, key = practice.member, "own:water:own:back_pain"
    assert key not in mine(practice)
    assert lever_of(WATER.name, 1) not in offered(member, practice.coach)
    accept(practice, water)
    told = finding_text(rule := mine(practice)[key], {})
    assert "“Back pain” is about 2" in told.sentence and "after days with more “water”" in told.sentence
    assert "at least 8 glasses a day" in told.action or "at least 9 glasses a day" in told.action
    practice.approve(rule, told.sentence, told.action)
    assert "glasses a day for “water”" in read(member, reverse("today"))

    definitions.set_retired(name=WATER.name, retired=True)
    assert not open_advice(member) and not findings_for(practice.coach).filter(key=key)


def test_an_experiment_can_set_an_own_habit_against_an_own_outcome(practice, water, clock):
    accept(practice, water), mine(practice)
    member, lever = practice.member, lever_of(WATER.name, 1)
    experiment = propose(member=member, coach=practice.coach, lever=lever, outcome="own:back_pain", days=28)
    agree(experiment=experiment, random=np.random.default_rng(3))
    glasses = np.array([*(10 if arm else 3 for arm in experiment.arms), 3])
    pain = (8 - 0.5 * np.roll(glasses, 1) + np.random.default_rng(4).normal(0, 0.5, 29)).round()
    give(member, {WATER.name: glasses, "own:back_pain": pain}, last=experiment.end + timedelta(1))
    go_to(clock, 32)
    experiment.refresh_from_db()
    assert experiment.verdict == "helped"
    assert "lower back pain" in read(practice.coach, reverse("experiment", args=[experiment.pk]))


def test_a_weekday_pattern_of_an_own_measure_is_an_insight(practice):
    mondays = [(LAST_DAY - timedelta(back)).weekday() == 0 for back in range(139, -1, -1)]
    pain = (np.random.default_rng(0).normal(3, 1, 140) + 3 * np.array(mondays)).round().clip(0, 10)
    give(practice.member, {measure(PAIN).name: pain})
    (found,) = mine(practice).values()
    assert finding_text(found, {}).sentence.startswith("On Mondays, your “Back pain” is about 3")


@pytest.mark.parametrize(
    ("count", "days", "words"),
    [
        (10, 30, "1 in 3"),
        (10, 120, "1 in 12"),
        (12, 30, "2 in 5"),
        (0, 9, "none of the"),
        (19, 20, "nearly all"),
    ],
)
def test_a_share_in_words(count, days, words):
    assert how_often(count, days) == words
