import csv
import io
from datetime import timedelta
from importlib import import_module
from zipfile import ZipFile

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.urls import reverse

from accounts.kinds import Kind
from accounts.models import Consent
from accounts.refusal import Refused
from coaching.advice.selectors.sent import faded
from coaching.advice.services.sending import Sending, withdraw, write_own
from coaching.review.services.decisions import reject, snooze
from coaching.trials.models import FollowUp
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.targets import Target
from insights.models import Finding, Validation
from tests.coaching.review.desk import insight, later, rule, topics
from tests.coaching.trials.story import START, advise, confirm, go_to, live, noon, plan, read
from tests.practice import LAST_DAY, give_days, signed_in


@pytest.fixture
def clock():
    with time_machine.travel(noon(LAST_DAY)) as traveller:
        yield traveller


def shown_everywhere(practice, advice, state, label):
    member, coach = practice.member, practice.coach
    pages = [
        (member, reverse("my_advice")),
        (member, reverse("recommendation", args=[advice.pk])),
        (coach, reverse("member_advice", args=[member.pk])),
    ]
    for reader, path in pages:
        assert f'<span class="badge">{label}</span>' in read(reader, path), path
    for reader in (member, coach):
        assert signed_in(reader).get(f"/api/v1/recommendations/{advice.pk}/").json()["state"] == state
        listed = signed_in(reader).get(f"/api/v1/members/{member.pk}/recommendations/").json()["results"]
        assert {each["id"]: each["state"] for each in listed}[advice.pk] == state


@pytest.mark.parametrize(("decision", "label"), [("retired", "Retired"), ("changed", "Replaced")])
def test_advice_that_is_over_says_so_and_takes_no_answer(mined, clock, decision, label):
    advice = advise(mined)
    shown_everywhere(mined, advice, "active", "Active")
    live(mined.member, [0] * 28)
    go_to(clock, 28)
    FollowUp.objects.get().parts.update(decision=decision)
    shown_everywhere(mined, advice, label.lower(), label)
    page = reverse("recommendation", args=[advice.pk])
    assert "try it" not in read(mined.member, page)
    assert advice.action not in read(mined.member, reverse("my_advice"))
    assert signed_in(mined.member).post(page, {"response": "trying"}).status_code == 409


@pytest.mark.parametrize("switch", ["alcohol", "alcohol:resting_hr"])
def test_a_switch_in_the_catalogue_takes_advice_out_of_the_plan_and_blames_no_data(mined, clock, switch):
    go_to(clock, 0)
    advice = mined.approve(mined.finding("rule"))
    Validation.objects.create(key=switch, by=mined.lead, enabled=False)
    Finding.objects.update(standing=False)  # as the next mining leaves it
    shown_everywhere(mined, advice, "switched_off", "Switched off")
    assert not plan(mined.member).steps and not faded(mined.coach)
    assert "no longer bears" not in read(mined.coach, reverse("member_advice", args=[mined.member.pk]))
    Validation.objects.create(key=switch, by=mined.lead, enabled=True)
    assert plan(mined.member).steps


def test_advice_rests_during_an_illness_and_no_longer(practice, clock):
    advice = advise(practice)
    practice.member.pauses.create(reason="illness", first=LAST_DAY, last=LAST_DAY)
    shown_everywhere(practice, advice, "resting", "Resting")
    assert "something to try" not in read(practice.member, reverse("today"))
    go_to(clock, 0)
    assert "something to try" in read(practice.member, reverse("today"))
    shown_everywhere(practice, advice, "active", "Active")


def test_a_link_to_withdrawn_advice_says_what_happened_without_its_words(practice, clock):
    advice = advise(practice)
    withdraw(recommendation=advice, coach=practice.coach)
    page = read(practice.member, reverse("recommendation", args=[advice.pk]))
    assert "was withdrawn" in page and "alcohol" not in page


def test_exercise_that_halved_is_not_called_much_the_same(mined, clock):
    advise(mined, "weekly_exercise")
    days = {START + timedelta(n): {"exercise_minutes": 27 if n < 0 else 14} for n in range(-60, 28)}
    give_days(mined.member, days)
    go_to(clock, 40)
    page = read(mined.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))
    assert "went the other way" in page and "much the same" not in page and "Little change" not in page


@pytest.fixture
def rejected_and_faded(desk):
    review = reject(finding=rule(desk, "alcohol"), coach=desk.coach, reason="doubtful")
    Finding.objects.filter(pk=review.finding_id).update(standing=False)
    assert "alcohol" not in topics(desk)
    return review


def test_a_rejection_can_be_undone_after_its_finding_has_faded(desk, rejected_and_faded):
    undo = reverse("undo_rejection", args=[rejected_and_faded.pk])
    assert undo in read(desk.coach, reverse("member_findings", args=[desk.member.pk]))
    signed_in(desk.coach).post(undo)
    assert "alcohol" in topics(desk)


def test_the_rejection_of_a_faded_finding_lapses_after_twelve_weeks(desk, rejected_and_faded):
    with later(weeks=11):
        assert "alcohol" not in topics(desk)
    with later(weeks=13):
        assert "alcohol" in topics(desk)


def test_withdrawing_lists_the_follow_up_that_it_ends_and_asks(mined, clock):
    advice, coach, form = advise(mined), signed_in(mined.coach), {"decision": "withdraw"}
    go_to(clock, 3)
    asked = coach.post(path := reverse("reconsider", args=[advice.pk]), form).text
    assert advice.action in asked and "The follow-up of" in asked and plan(mined.member).steps
    confirm(coach, path, form, asked)
    assert not plan(mined.member).steps


def test_a_topic_returns_to_the_queue_a_week_after_its_advice_was_withdrawn(desk):
    sent = desk.approve(finding := rule(desk, "alcohol"))
    withdraw(recommendation=sent, coach=desk.coach)
    with later(days=6):
        assert "alcohol" not in topics(desk)
    with later(days=8):
        assert "alcohol" in topics(desk)
        assert 'data-state="open"' in read(desk.coach, reverse("finding", args=[finding.pk]))
        snooze(finding=finding, coach=desk.coach)
        again = desk.approve(finding)
        assert "alcohol" not in topics(desk) and set(desk.member.recommendations.all()) == {sent, again}
        # Its words hold the member's own figures, so they are for nobody else.
        assert signed_in(desk.coach).get(reverse("save_to_library", args=[sent.pk])).status_code == 404


def limit_drinks(practice, most, *weekdays):
    return write_own(
        member=practice.member,
        coach=practice.coach,
        title=f"Limit {most}",
        text="",
        action="Go easy.",
        target=Target(LEVERS_BY_KEY["alcohol"], most, most, most),
        sending=Sending(weekdays=weekdays),
    )


def test_a_member_never_has_two_targets_for_one_habit_on_one_day(practice):
    first = limit_drinks(practice, 1, 4, 5)
    limit_drinks(practice, 0, 0, 1)
    with pytest.raises(Refused, match="already has another target"):
        limit_drinks(practice, 2, 5, 6)
    withdraw(recommendation=first, coach=practice.coach)
    limit_drinks(practice, 2, 5, 6)


def test_no_alcohol_and_one_drink_are_two_targets_for_one_habit(practice):
    dry = Target(LEVERS_BY_KEY["tag:alcohol"], 0, 0, 0)
    write_own(
        member=practice.member, coach=practice.coach, title="Dry", text="", action="Go dry.", target=dry
    )
    with pytest.raises(Refused, match="already has another target"):
        limit_drinks(practice, 1, 4)
    limit_drinks(practice, 0, 4)


def test_advice_that_was_turned_down_cannot_come_back_beside_a_newer_target(practice):
    first, other_days = limit_drinks(practice, 1, 4, 5), limit_drinks(practice, 0, 0)
    practice.member.recommendations.update(response="declined")
    limit_drinks(practice, 2, 5)
    shown_everywhere(practice, first, "replaced", "Replaced")
    for advice, status in ((first, 409), (other_days, 302)):
        page = reverse("recommendation", args=[advice.pk])
        assert signed_in(practice.member).post(page, {"response": "trying"}).status_code == status


def test_advice_that_is_switched_on_again_gives_way_to_a_newer_target_unless_that_is_undone(mined, clock):
    go_to(clock, 0)
    advice = mined.approve(mined.finding("rule"))
    Validation.objects.create(key="alcohol:resting_hr", by=mined.lead, enabled=False)
    newer = limit_drinks(mined, 2, 4)
    Validation.objects.create(key="alcohol:resting_hr", by=mined.lead, enabled=True)
    shown_everywhere(mined, advice, "replaced", "Replaced")
    newer.delete()  # as Undo does
    shown_everywhere(mined, advice, "active", "Active")


@pytest.mark.parametrize(("most", "day"), [(1, 4), (2, 4), (2, 0)])
def test_a_hidden_target_allows_no_second_and_its_figure_cannot_be_found_by_trying(practice, most, day):
    limit_drinks(practice, 1, 4)
    practice.member.recommendations.update(kinds=Kind.RECOVERY)
    Consent.objects.update(kinds=Kind.SLEEP | Kind.HABITS)
    with pytest.raises(Refused, match="hidden from you"):
        limit_drinks(practice, most, day)


def test_a_download_gives_the_days_and_state_of_advice(practice):
    limit_drinks(practice, 1, 4, 5)
    practice.member.recommendations.update(response="declined")
    archive = ZipFile(io.BytesIO(signed_in(practice.member).get(reverse("download")).getvalue()))
    (name,) = (name for name in archive.namelist() if name.endswith("recommendations.csv"))
    (row,) = csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig")))
    assert (row["topic"], row["weekdays"], row["state"]) == ("alcohol", "[4,5]", "declined")


def test_an_upgrade_gives_earlier_advice_its_days_and_its_place_in_the_catalogue(desk):
    desk.approve(rule(desk, "alcohol"))
    desk.approve(mondays := insight(desk, "steps"), action="Take a walk.")
    advise(desk, "last_coffee")
    advice, every_day = desk.member.recommendations.order_by("pk"), list(range(7))
    advice.update(entry="", family="", weekdays=every_day)
    import_module("coaching.migrations.0005_fill_in_the_days_of_advice").fill_in(
        apps, connection.schema_editor()
    )
    assert list(advice.values_list("entry", "family", "weekdays")) == [
        ("alcohol", rule(desk, "alcohol").family, every_day),
        (mondays.entry, mondays.family, [0]),
        ("", "", every_day),
    ]
