import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from coaching.review.models import Review
from coaching.review.services.decisions import reject, snooze, undo
from coaching.review.services.usefulness import refit_usefulness
from insights.catalogue.levers import LEVERS
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.topics import TOPICS, suggested_topic, topic_of
from insights.models import Finding
from tests.coaching.review.desk import add_twins, insight, later, queued, rule, topics
from tests.practice import signed_in


def clear(practice):
    """Reject card after card, as they appear. Returns their topics."""
    seen = []
    while waiting := queued(practice):
        topic, good_news = waiting[0].gist
        seen.append(f"good news on {topic}" if good_news else topic)
        reject(finding=waiting[0].finding, coach=practice.coach, reason="known")
    return seen


def all_that_ever_comes(practice):
    seen = []
    for week in range(5):
        with later(weeks=week, hours=week):
            seen += clear(practice)
    return seen


def test_three_cards_come_at_once_and_clearing_them_brings_no_more_that_week(desk):
    assert len(queued(desk)) == 3
    assert len(clear(desk)) == 3
    with later(days=6, hours=23):
        assert not queued(desk)
        assert "later weeks" in signed_in(desk.coach).get(reverse("queue")).text
    with later(days=7, hours=1):
        assert queued(desk)


def test_each_topic_comes_once_however_many_findings_say_it(desk):
    assert desk.member.findings.filter(topic="alcohol").count() >= 3
    assert sorted(set(seen := all_that_ever_comes(desk))) == sorted(seen)
    assert {"alcohol", "exercise", "temperature", "steps", "screens"} <= set(seen)


def test_a_rule_speaks_for_its_topic_and_links_to_the_rest(desk):
    (card,) = [card for card in queued(desk) if card.gist.topic == "alcohol"]
    assert card.finding.type == "rule"
    page = signed_in(desk.coach).get(reverse("finding", args=[card.finding.pk])).text
    assert reverse("finding", args=[insight(desk, "alcohol_drinks").pk]) in page


@pytest.mark.parametrize("approved", [True, False])
def test_a_decision_on_an_insight_holds_for_the_rules_about_its_habit(desk, approved):
    finding = insight(desk, "alcohol_drinks")
    desk.approve(finding) if approved else reject(finding=finding, coach=desk.coach, reason="known")
    Finding.objects.filter(pk=finding.pk).update(standing=False, facts={}, evidence={})
    with later(weeks=30 if approved else 7):
        assert "alcohol" not in all_that_ever_comes(desk)


@pytest.mark.parametrize(
    "names",
    [
        ("alcohol_drinks", "tag:alcohol", "tag:red_wine"),
        ("caffeine_mg", "late_caffeine_mg", "tag:late_caffeine", "tag:coffee_after_lunch"),
        ("meal_to_bed_minutes", "tag:late_meal", "tag:ate_late"),
        ("screen_minutes", "tag:screen_in_bed"),
        ("exercise_minutes", "tag:worked_out", "tag:gym"),
        ("bedtime", "bedtime_change_minutes"),
    ],
)
def test_tag_and_amount_forms_of_a_habit_share_a_topic(names):
    assert len({suggested_topic(name).key for name in names}) == 1


def test_everything_in_the_catalogue_has_a_topic_and_an_unknown_tag_is_its_own():
    listed = {name for topic in TOPICS.values() for name in topic.metrics}
    assert {lever.habit for lever in LEVERS} | set(MEASUREMENTS) <= listed
    assert topic_of("tag:sauna").key == "tag:sauna"


def test_good_news_does_not_silence_a_warning_on_its_topic(desk):
    praise = desk.member.findings.get(family="enough_steps")
    reject(finding=praise, coach=desk.coach, reason="not_useful")
    assert "steps" in all_that_ever_comes(desk)


def test_a_change_of_the_latest_weeks_is_news_again_a_season_after_an_approval(desk):
    desk.approve(rule(desk, "alcohol"))
    desk.member.findings.exclude(pk=insight(desk, "alcohol_drinks").pk).update(standing=False)
    desk.member.findings.filter(standing=True).update(family="habits_slipped")
    with later(weeks=11):
        assert topics(desk) == []
    with later(weeks=13):
        assert topics(desk) == ["alcohol"]


def test_a_snoozed_topic_is_back_first_after_a_week_and_can_then_be_approved(desk):
    last = queued(desk)[-1]
    snooze(finding=last.finding, coach=desk.coach)
    assert len(topics(desk)) == 2 and last.gist.topic not in topics(desk)
    with later(days=7, minutes=1):
        assert queued(desk)[0].finding == last.finding
        assert "What to try" in signed_in(desk.coach).get(reverse("finding", args=[last.finding.pk])).text
        desk.approve(last.finding)
    assert Review.objects.get().decision == "approved"


def test_undoing_a_rejection_puts_the_card_back(desk):
    before = topics(desk)
    reject(finding=(first := queued(desk)[0].finding), coach=desk.coach, reason="doubtful")
    undo(finding=first, coach=desk.coach)
    assert topics(desk) == before


def test_everyone_has_their_best_card_before_anyone_has_a_second(desk):
    add_twins(desk, 2)
    assert len({card.finding.member_id for card in queued(desk)[:3]}) == 3


def test_a_family_that_coaches_reject_sinks_for_other_members(desk):
    best = queued(desk)[0].finding
    add_twins(desk, 6)
    for twin in Finding.objects.filter(key=best.key).exclude(member=desk.member):
        reject(finding=twin, coach=desk.coach, reason="not_useful")
    refit_usefulness()
    assert next(c.finding for c in queued(desk) if c.finding.member == desk.member).family != best.family


def test_a_family_that_members_turn_down_sinks_too(desk):
    best = queued(desk)[0].finding
    add_twins(desk, 12)
    others = Finding.objects.exclude(member=desk.member)
    rival = next(card.finding for card in queued(desk) if card.finding.key != best.key)
    for key, response in ((best.key, "declined"), (rival.key, "helped")):
        for twin in others.filter(key=key):
            sent = desk.approve(twin)
            sent.response = response
            sent.save()
    refit_usefulness()
    assert next(c.finding for c in queued(desk) if c.finding.member == desk.member).key == rival.key


def test_the_pages_make_no_more_queries_for_more_members(desk):
    client, paths = signed_in(desk.coach), [reverse("queue"), reverse("api_findings")]
    paths.append(reverse("finding", args=[rule(desk, "alcohol").pk]))

    def queries(path):
        client.get(path)  # the first look of a day is logged
        with CaptureQueriesContext(connection) as made:
            assert client.get(path).status_code == 200
        return len(made)

    def add_with_faded_advice(count):
        add_twins(desk, count)
        alike = Finding.objects.filter(key=rule(desk, "exercise").key, standing=True)
        for finding in alike.exclude(member=desk.member):
            desk.approve(finding)
            Finding.objects.filter(pk=finding.pk).update(standing=False)

    add_with_faded_advice(1)
    few = [queries(path) for path in paths]
    add_with_faded_advice(12)
    assert [queries(path) for path in paths] == few
