from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.kinds import EVERYTHING, Kind
from cairn.ops.logs import Discreet
from devices.services.imports import undo
from insights.models import Finding, Prior
from insights.services import study
from insights.services.mining import mine_changed, mine_member, mine_practice
from insights.services.priors import last_prior, refit
from tests.practice import LAST_DAY, give_days, join, patterned_days, share


def standing(member):
    return {finding.key: finding for finding in member.findings.filter(standing=True)}


def test_the_planted_patterns_are_found_at_their_size(mined):
    rule, insight = mined.finding("rule"), mined.finding("insight")
    assert (rule.facts["habit"], rule.facts["outcome"], rule.facts["direction"]) == (
        "alcohol_drinks",
        "resting_hr",
        1,
    )
    assert rule.facts["low"] < 6 < rule.facts["high"]  # 4 bpm a drink, and 1.5 drinks on a drinking night
    assert (insight.facts["measurement"], insight.facts["context_a"]) == ("steps", "monday")
    assert -4600 < insight.facts["difference"] < -3400
    assert rule.data_until == LAST_DAY and Kind(rule.kinds) >= Kind.HABITS | Kind.RECOVERY


def test_with_no_new_data_mining_writes_nothing(mined):
    with CaptureQueriesContext(connection) as queries:
        mine_practice()
        mine_changed()
    assert not [query for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_new_days_are_mined_by_the_sweep_against_the_last_prior(mined):
    prior = Prior.objects.get()
    give_days(mined.other_member, patterned_days(seed=1))
    mine_changed()
    assert {finding.type for finding in standing(mined.other_member).values()} == {"insight", "rule"}
    assert Prior.objects.get() == prior


def test_a_finding_keeps_its_row_and_review_while_it_fades_and_returns(mined):
    rule = mined.finding("rule")
    recommendation = mined.approve(rule)
    undo(mined.member.imports.get())
    mine_changed()
    rule.refresh_from_db()
    assert not standing(mined.member) and rule.evidence == {}
    give_days(mined.member, patterned_days(last=LAST_DAY + timedelta(7), seed=2))
    mine_changed()
    assert standing(mined.member)[rule.key].review == recommendation.review


def test_data_that_a_member_withholds_is_not_mined(mined):
    share(mined.member, kinds=EVERYTHING & ~Kind.HABITS)
    mine_changed()
    used = {name for finding in standing(mined.member).values() for name in finding.metrics}
    assert "steps" in used and "alcohol_drinks" not in used


def test_a_member_who_declines_pooling_leaves_no_trace_in_the_prior(mined):
    without = Prior.objects.get().data
    share(mined.other_member, pooling=False)
    give_days(mined.other_member, patterned_days(seed=1))
    mine_practice()
    assert Prior.objects.latest("pk").data == without and standing(mined.other_member)
    share(mined.other_member, pooling=True)
    mine_practice()
    assert Prior.objects.latest("pk").data != without


def test_one_members_fault_stops_nobody_else_and_keeps_their_data_out_of_the_log(
    practice, monkeypatch, caplog
):
    for member in (practice.member, practice.other_member):
        give_days(member, patterned_days())
    recent_table, weight = study.recent_table, "81.7 kg"

    def broken_for_mia(member, **options):
        if member == practice.member:
            raise ValueError(weight)
        return recent_table(member, **options)

    monkeypatch.setattr(study, "recent_table", broken_for_mia)
    assert mine_practice().failed == ["mia"]
    assert standing(practice.other_member)
    logged = Discreet().formatException(caplog.records[0].exc_info)
    assert "ValueError" in logged and weight not in logged


def test_findings_from_days_that_were_taken_back_meanwhile_are_not_stored(practice, monkeypatch):
    batch, draft_insights = give_days(practice.member, patterned_days()), study.draft_insights
    monkeypatch.setattr(study, "draft_insights", lambda *given: (undo(batch), draft_insights(*given))[1])
    mine_member(practice.member)
    assert not Finding.objects.exists()


def test_a_new_prior_gives_the_same_rules_without_reading_the_days(mined, monkeypatch):
    def rules():
        return list(mined.member.findings.filter(type="rule", standing=True).values("key", "version"))

    before = rules()
    for number in range(5):
        give_days(join(f"M{number}", mined.coach), patterned_days(seed=number))
    mine_changed()
    refit()
    with monkeypatch.context() as patch:
        patch.setattr(study, "recent_table", lambda *_, **__: pytest.fail("The days were read."))
        study.judge_member(mined.member.pk, last_prior())
    judged = rules()
    assert mined.finding("rule").evidence["practice"]["members"] == 6
    mine_member(mined.member)
    assert before != judged == rules()
