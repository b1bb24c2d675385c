import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from threading import Barrier

import pytest
import time_machine
from django.core import mail
from django.db import connection
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Access, Consent
from accounts.refusal import Refused
from coaching.advice.gate import open_advice, released_to
from coaching.advice.models import Recommendation
from coaching.advice.selectors.sent import faded, sent_by_coaches
from coaching.notices.services.deliveries import send_deliveries
from coaching.review.models import Review
from coaching.review.services.decisions import approve, undo
from insights.models import Acceptance, Validation
from insights.services.mining import mine_practice
from tests.coaching.review.desk import as_drafted, decide, eventful_days, insight, later, queued, rule, topics
from tests.coaching.trials.story import confirm
from tests.practice import give_days, signed_in

NOON = datetime(2026, 7, 1, 10, tzinfo=UTC)  # in Berlin


def what_mia_sees(practice):
    client = signed_in(practice.member)
    paths = (reverse("today"), reverse("api_recommendations", args=[practice.member.pk]))
    return [client.get(path).text for path in paths]


@time_machine.travel(NOON)
def test_send_now_waits_out_the_undo_window_on_every_route(desk):
    decide(desk, rule(desk, "alcohol"), action="Swap the wine for water.", undoable="on")
    send_deliveries()
    assert not mail.outbox and not any("Swap the wine" in page for page in what_mia_sees(desk))
    with later(seconds=11):
        send_deliveries()
        assert len(mail.outbox) == 1 and all("Swap the wine" in page for page in what_mia_sees(desk))


@time_machine.travel(NOON)
def test_an_undone_approval_is_never_sent_and_keeps_the_coachs_words(desk):
    finding = rule(desk, "alcohol")
    decide(desk, finding, action="Swap the wine for water.", undoable="on")
    assert "Swap the wine for water.</textarea>" in decide(
        desk, finding, "undo", action="Swap the wine for water."
    )
    with later(hours=1):
        send_deliveries()
        assert not mail.outbox and not released_to(desk.member) and "alcohol" in topics(desk)


def test_what_has_been_sent_cannot_be_undone_but_can_be_withdrawn(desk):
    sent = desk.approve(finding := rule(desk, "alcohol"))
    with pytest.raises(Refused, match="withdraw"):
        undo(finding=finding, coach=desk.coach)
    coach, path, form = signed_in(desk.coach), reverse("reconsider", args=[sent.pk]), {"decision": "withdraw"}
    confirm(coach, path, form, coach.post(path, form).text)
    send_deliveries()
    assert not mail.outbox and not open_advice(desk.member)
    assert signed_in(desk.member).get(reverse("recommendation", args=[sent.pk])).status_code == 404


@time_machine.travel(datetime(2026, 7, 1, 0, 30, tzinfo=UTC))
def test_advice_approved_in_the_members_night_waits_for_their_morning(desk):
    card = decide(desk, rule(desk, "alcohol"), "schedule")
    local = Recommendation.objects.get().released_at.astimezone(desk.member.zone)
    assert local.day == 1 and 7 <= local.hour <= 10 and f"Wednesday at {local:%H:%M}" in card
    assert not released_to(desk.member) and "Undo" in card


def test_nothing_is_queued_or_approved_until_the_catalogue_is_accepted(desk):
    Acceptance.objects.all().delete()
    assert "has not been accepted" in signed_in(desk.coach).get(reverse("queue")).text
    with pytest.raises(Refused):
        desk.approve(rule(desk, "alcohol"))


def test_a_lever_that_the_lead_switches_off_leaves_the_queue(desk):
    Validation.objects.create(key="exercise", by=desk.lead, enabled=False)
    assert "exercise" not in topics(desk)


def test_a_kind_that_is_no_longer_shared_hides_findings_and_advice_made_from_it(desk):
    desk.approve(rule(desk, "alcohol"))
    Consent.objects.filter(member=desk.member).update(kinds=EVERYTHING & ~Kind.HABITS)
    assert "steps" in topics(desk) and not {"alcohol", "screens"} & set(topics(desk))
    assert not sent_by_coaches(desk.coach) and released_to(desk.member)
    with pytest.raises(Refused):
        desk.approve(insight(desk, "screen_minutes"))


@pytest.mark.parametrize("who", ["other_coach", "former_coach", "lead"])
def test_only_the_members_coach_can_approve(desk, who):
    finding = rule(desk, "alcohol")
    with pytest.raises(Refused):
        approve(finding=finding, coach=getattr(desk, who), **as_drafted(finding))


def test_a_look_at_the_queue_is_logged(desk):
    signed_in(desk.coach).get(reverse("queue"))
    assert Access.objects.filter(member=desk.member, viewer=desk.coach, what="findings").exists()


def remine_with(practice, change):
    give_days(practice.member, {day: values | change(values) for day, values in eventful_days().items()})
    assert not mine_practice().failed


def test_new_data_since_the_card_was_read_stops_its_approval(desk):
    read = as_drafted(finding := rule(desk, "exercise"))
    remine_with(desk, lambda day: {"sleep_latency_minutes": 2 * day["sleep_latency_minutes"]})
    card = decide(desk, finding, **read)
    assert "read it again" in card and read["text"] not in card and not Review.objects.exists()


def test_sent_evidence_stays_frozen_and_the_coach_hears_when_it_fades(desk):
    sent, client = desk.approve(rule(desk, "bedroom_temp")), signed_in(desk.coach)
    frozen = Recommendation.objects.values().get()
    assert frozen["basis"]["facts"]["habit"] == "bedroom_temp_c" and not faded(desk.coach)
    remine_with(desk, lambda day: {"awake_minutes": day["awake_minutes"] - 4 * (day["bedroom_temp_c"] - 18)})
    assert Recommendation.objects.values().get() == frozen
    assert "The evidence has faded" in client.get(reverse("queue")).text
    client.post(reverse("reconsider", args=[sent.pk]), {"decision": "keep"})
    assert not faded(desk.coach) and list(released_to(desk.member)) == [sent]


def test_a_second_decision_on_one_finding_changes_nothing(desk):
    desk.approve(finding := rule(desk, "alcohol"))
    for decision in ("approve", "reject", "snooze"):
        assert "already been reviewed" in decide(desk, finding, decision, reason="known")
    assert Recommendation.objects.count() == 1 and Review.objects.get().decision == "approved"


def test_two_approvals_at_the_same_moment_make_one_recommendation(transactional_db, desk, tmp_path):
    finding, start = rule(desk, "alcohol"), Barrier(2)
    database = dict(connection.settings_dict)
    if connection.vendor == "sqlite":  # in memory, it does not lock as the real file does
        database["NAME"] = str(tmp_path / "copy.sqlite3")
        with closing(sqlite3.connect(database["NAME"])) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=WAL")

    def attempt(_):
        connection.settings_dict = database
        start.wait()
        try:
            return bool(desk.approve(finding)), Recommendation.objects.count()
        except Refused:
            return False, Recommendation.objects.count()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(attempt, range(2))) == [(False, 1), (True, 1)]


def test_a_card_shows_the_harm_that_goes_with_the_same_change(desk):
    (card,) = [card for card in queued(desk) if card.gist.topic == "exercise"]
    assert [outcome for outcome, _ in card.text.other_outcomes["Worse"]] == ["Resting heart rate"]
    assert "Worse: Resting heart rate +" in signed_in(desk.coach).get(reverse("queue")).text


def test_a_coachs_words_stay_text(desk):
    card = decide(desk, rule(desk, "alcohol"), action='"><b>No wine</b>', undoable="on")
    assert "<b>" not in card and "&lt;b&gt;No wine" in card
