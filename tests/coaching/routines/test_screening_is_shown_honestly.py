import copy

import numpy as np
import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.refusal import Refused
from accounts.services.members import assign_coach
from coaching.intake.models import Intake
from coaching.routines.services import turn_on
from insights.methods.screening.cohort import read_cohort
from insights.methods.screening.study import learn
from insights.models.routines import Screening
from tests.insights.routines.made_up import give_minutes, minutes, write_cohort
from tests.practice import LAST_DAY, give_days, share, signed_in

FLAG = "Worth asking a doctor about"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = write_cohort(tmp_path_factory.mktemp("screening") / "cohort", channels=("steps",))
    screener, card = learn(read_cohort(folder, labelled=True), ("steps",))
    return {"channels": "steps", "weights": screener.pack(), "card": card}


@pytest.fixture
def model(practice, trained):
    """On, for a member who has opted in and walks very little."""
    model = Screening.objects.create(cohort="walkers").trained.create(**copy.deepcopy(trained))
    signed_in(practice.lead).post(
        reverse("screening_switch"), {"version": model.screening_id, "about": "Hip sensors"}
    )
    signed_in(practice.member).post(reverse("screening_choice"), {"agree": ""})
    give_minutes(practice.member, minutes(8, total=2000))
    return model


def seen(practice, coach=None):
    return signed_in(coach or practice.coach).get(reverse("member_screening", args=[practice.member.pk]))


def test_the_coach_sees_a_flag_with_its_aucs_and_its_cohort(practice, model):
    text, (slowness, _) = seen(practice).text, model.card["conditions"]
    assert text.count(FLAG) == 1 and text.count("Not screened") == 1  # luck cannot be screened for
    assert f"Age, sex and BMI alone: {slowness['traits']['auc']:.3f}" in text
    assert f"8 days of steps up to {LAST_DAY.day} {LAST_DAY:%B %Y}" in text
    assert "Hip sensors" in text and "60 people" in text
    assert practice.member.accesses.filter(what="screening").exists()

    give_minutes(practice.member, minutes(8, total=10_000))
    assert FLAG not in seen(practice).text


def test_the_auc_that_counts_is_that_of_the_inputs_that_the_member_shares(practice, model):
    slowness = model.card["conditions"][0]
    slowness["activity"]["auc"], slowness["all"] = 0.699, slowness["all"] | {"auc": 0.7, "threshold": 0.5}
    model.save()
    assert FLAG not in seen(practice).text

    Intake.objects.create(member=practice.member, birth_year=1970, sex="female", height_cm=170)
    give_days(practice.member, {LAST_DAY: {"weight_kg": 80}})
    assert FLAG in seen(practice).text
    share(practice.member, kinds=EVERYTHING & ~Kind.BODY)
    assert FLAG not in seen(practice).text and "(missing: BMI)" in seen(practice).text


def test_nothing_is_shown_without_both_switches(practice, model):
    member = signed_in(practice.member)
    member.post(reverse("screening_choice"))
    assert "have not opted in" in seen(practice).text and FLAG not in seen(practice).text

    signed_in(practice.lead).post(reverse("screening_switch"), {"off": ""})
    assert "Screening is off" in seen(practice).text and "AUC" not in seen(practice).text
    assert member.post(reverse("screening_choice"), {"agree": ""}).status_code == 409


def test_a_new_model_starts_off_and_needs_its_own_approval(practice, model, trained):
    Screening.objects.create(cohort="others").trained.create(**trained)
    assert "Screening is off" in seen(practice).text and "AUC" not in seen(practice).text
    with pytest.raises(Refused, match="newer model"):
        turn_on(lead=practice.lead, version=model.screening_id, about="Hip sensors")


def test_a_new_coach_has_to_be_agreed_to_afresh(practice, model):
    assign_coach(member=practice.member, coach=practice.other_coach)
    share(practice.member)
    assert "have not opted in" in seen(practice, practice.other_coach).text


def test_steps_that_the_model_cannot_read_are_not_screened(practice, model):
    give_minutes(practice.member, np.random.default_rng(0).integers(100, 200, (8, 1440)))
    assert "unlike any" in seen(practice).text
    give_minutes(practice.member, minutes(8).reshape(8, 24, 60).mean(2).repeat(60, axis=1))
    assert "longer stretches" in seen(practice).text
    Intake.objects.create(member=practice.member, birth_year=LAST_DAY.year - 12)
    assert "says nothing of people under" in seen(practice).text
    share(practice.member, kinds=Kind.SLEEP)
    assert "do not share their activity" in seen(practice).text
