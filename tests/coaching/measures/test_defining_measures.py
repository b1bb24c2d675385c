import pytest
from django.core.management import CommandError
from django.urls import reverse

from devices.metrics import metric
from devices.models.measures import Measure
from devices.own_measures import own_measure
from tests.coaching.measures.measured import MIGRAINE, PAIN, WATER, days_ago, measure, run, values_of
from tests.practice import give_days, signed_in

STRETCHING = {"label": "Stretching", "role": "habit", "better": 1, "answer": "yes_no", "kind": 8}


def defined_on_the_page(who, **changes):
    reply = signed_in(who).post(reverse("measures"), STRETCHING | changes)
    assert reply.status_code == 302, reply.context["form"].errors
    return reply["Location"]


def accept(lead, page):
    client = signed_in(lead)
    return client.post(page, {"act": "accept", "version": client.get(page).context["version"]})


def test_a_coachs_habit_waits_for_the_lead_and_waits_again_after_a_change(practice):
    page, coach = defined_on_the_page(practice.coach), signed_in(practice.coach)
    assert accept(practice.coach, page).status_code == 404
    assert not own_measure("own:stretching").is_mined
    read = signed_in(practice.lead).get(page).context["version"]
    accept(practice.lead, page)
    assert own_measure("own:stretching").is_mined

    coach.post(page, STRETCHING | {"act": "change", "label": "Cold plunge"})
    assert signed_in(practice.lead).post(page, {"act": "accept", "version": read}).status_code == 409
    assert not own_measure("own:stretching").is_mined


@pytest.mark.parametrize(
    "changes",
    [
        {"label": "Sumatriptan", "better": -1},
        {"label": "The blue one", "medicine": "on"},
        {"label": "Zzz", "answer": "number", "low": 0, "high": 10, "unit": "mg"},
        {"label": "Red wine"},
    ],
)
def test_no_lead_can_accept_a_medicine_or_more_of_a_harm(practice, changes):
    page = defined_on_the_page(practice.lead, **changes)
    assert accept(practice.lead, page).status_code == 409
    assert not Measure.objects.get().definition.is_mined


def test_the_operators_habit_is_accepted_but_a_medicine_is_not_under_any_later_label(db):
    assert measure(WATER).definition.is_mined
    medicine = "evening --role habit --better more --yes-no"
    assert "no advice on medicines" in run("measure", *medicine.split(), "--label", "Melatonin")
    unheard_of = "blue_ones --role habit --better more --yes-no --medicine"
    assert "no advice on medicines" in run("measure", *unheard_of.split())
    assert not measure(medicine, "--label", "Evening routine").definition.is_mined


def test_the_command_can_be_run_again_and_what_is_left_out_stays(db):
    measure(WATER, "--label", "Plain water", "--kind", "body")
    again = measure("water --role habit --better more --range 0 30")
    assert (again.label, again.unit, again.kind, again.high) == ("Plain water", "glasses", 16, 30)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("x --range 5 1", "above the lowest"),
        ("x --range 0 nan", "A range lies"),
        ("x --yes-no --unit cups", "no unit"),
        ("x --yes-no --range 0 1", "not allowed with"),
        ("!? --yes-no", "letters"),
    ],
)
def test_the_command_says_what_is_wrong(db, words, reason):
    with pytest.raises(CommandError, match=reason):
        run("measure", *words.split(), "--role", "outcome", "--better", "less")
    assert not Measure.objects.exists()


@pytest.mark.parametrize("change", ["--range 0 5", "--better more", "--kind sleep", "--role habit"])
def test_values_never_change_their_meaning_or_their_consent(practice, change):
    measure(PAIN)
    give_days(practice.member, {days_ago(practice.member, 2): {"own:back_pain": 7}})
    with pytest.raises(CommandError, match="is in use"):
        measure(f"{PAIN} {change}")


def test_a_rename_by_another_process_shows_on_the_next_page_and_retiring_loses_nothing(practice):
    member, defined, day = practice.member, measure(MIGRAINE), days_ago(practice.member, 2)
    give_days(member, {day: {"own:migraine": 1}})
    assert metric("own:migraine").label == "Migraine"
    Measure.objects.update(label="Bad head")  # nothing tells this process
    assert "Bad head" in signed_in(member).get(reverse("day", args=[member.pk, day])).text

    page = reverse("measure", args=[defined.pk])
    assert signed_in(practice.other_coach).post(page, {"act": "retire"}).status_code == 409
    signed_in(practice.lead).post(page, {"act": "retire"})
    assert own_measure("own:migraine").retired
    assert values_of(member, "own:migraine") == {day: 1}
    assert "own:migraine" in run("export_data", "days")
