from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError
from django.utils import timezone

from accounts.kinds import EVERYTHING
from accounts.services.members import set_consent
from cairn.privacy.erasure import erase
from cairn.privacy.pooling import refit_pooled
from coaching.practice.selectors.failed_jobs import failed_mining
from devices.services.imports import undo
from insights.models import Finding, Mined, Prior
from insights.services import mining, priors, study
from tests.practice import give_days, join, patterned_days


@pytest.fixture
def members(mined):
    """Three with new days, beside two who have been mined."""
    new = [join(name, mined.coach) for name in "ABC"]
    for seed, member in enumerate(new, 1):
        give_days(member, patterned_days(seed=seed))
    return new


def night():
    mining.refit_practice()
    mining.mine_changed()


def judged():
    return set(
        Mined.objects.filter(prior=Prior.objects.latest("pk")).values_list("member__handle", flat=True)
    )


def failing_for(member, monkeypatch, fault):
    judge = study._rules

    def rules(whose, *given):
        if whose == member:
            raise fault
        return judge(whose, *given)

    monkeypatch.setattr(study, "_rules", rules)


def test_a_task_takes_one_batch_with_new_days_first_and_rings_for_the_rest(members, monkeypatch):
    rung = []
    Prior.objects.create(data=Prior.objects.get().data)
    monkeypatch.setattr(mining, "BATCH", 4)
    monkeypatch.setattr(mining, "enqueue_on_commit", rung.append)
    mining.mine_changed()
    assert judged() == {"a", "b", "c"} and rung == ["insights.tasks.mine_changed"]
    mining.mine_changed()
    mining.mine_changed()
    assert judged() == {"a", "b", "c", "mia", "noa"} and len(rung) == 2


def test_behind_a_backlog_insights_come_first_and_rules_follow(members, monkeypatch):
    def types():
        return set(Finding.objects.filter(member__in=members).values_list("type", flat=True))

    monkeypatch.setattr(mining, "BATCH", 3)
    mining.mine_changed()
    assert types() == {"insight"}
    mining.mine_changed()
    assert types() == {"insight", "rule"} and not mining.owed_mining()


def test_behind_a_backlog_no_rule_stands_on_days_that_were_taken_back(mined, members, monkeypatch):
    rule = mined.finding("rule")
    undo(mined.member.imports.get())
    monkeypatch.setattr(mining, "BATCH", 4)
    mining.mine_changed()
    rule.refresh_from_db()
    assert not rule.standing and rule.evidence == {}


def test_a_slow_judge_does_not_bring_back_a_prior_that_was_overtaken(mined, members):
    overtaken = priors.last_prior()
    night()
    study.judge_member(mined.member.pk, overtaken)
    assert mined.finding("rule").evidence["practice"]["members"] == 4 and not mining.owed_mining()


def test_a_member_who_is_erased_meanwhile_is_no_failure(members, monkeypatch, caplog):
    def erasing_the_next(member):
        if member == members[0]:
            erase(member=members[1])

    monkeypatch.setattr(study, "refresh_bedtime_estimates", erasing_the_next)
    assert mining.mine_practice().failed == []
    assert judged() == {"a", "c", "mia", "noa"} and "failed" not in caplog.text


def test_a_summary_that_is_not_a_number_spoils_nobody_elses_prior(members, monkeypatch):
    summarise, faults = study.summarise, [{"slope": float("nan")}]

    def spoilt_once(*given):
        fault = faults.pop() if faults else {}
        return {key: entry | fault for key, entry in summarise(*given).items()}

    monkeypatch.setattr(study, "summarise", spoilt_once)
    assert mining.mine_practice().failed == ["a"]
    assert judged() == {"b", "c", "mia", "noa"}


def test_the_night_summarises_only_those_with_new_days_and_leaves_mine_nothing_to_do(members, monkeypatch):
    studied, refresh = [], study.refresh_bedtime_estimates
    monkeypatch.setattr(study, "refresh_bedtime_estimates", lambda m: studied.append(m) or refresh(m))
    night()
    assert sorted(member.handle for member in studied) == ["a", "b", "c"]
    before = set(Finding.objects.values_list("pk", "version", "standing"))
    assert mining.mine_practice() == mining.Run()
    Mined.objects.update(revision=0)
    assert mining.mine_practice().summarised == 5
    assert set(Finding.objects.values_list("pk", "version", "standing")) == before


def test_the_prior_waits_for_a_summary_that_another_worker_holds(members, monkeypatch):
    held = Mined.objects.create(member=members[0], free_at=timezone.now() + timedelta(minutes=1))
    monkeypatch.setattr(mining.time, "sleep", lambda _: held.write(free_at=timezone.now()))
    night()
    assert mining.mine_practice() == mining.Run()


def test_a_slow_fit_does_not_bring_back_someone_who_left_the_pool_meanwhile(mined, monkeypatch):
    fit, without = priors.fit_prior, []

    def overtaken(summaries):
        data = fit(summaries)
        monkeypatch.setattr(priors, "fit_prior", fit)
        set_consent(member=mined.member, coach=None, kinds=EVERYTHING, pooling=False, coach_may_upload=False)
        refit_pooled()
        without.append(Prior.objects.latest("pk").data)
        assert without != [data]
        return data

    monkeypatch.setattr(priors, "fit_prior", overtaken)
    night()
    assert [prior.data for prior in Prior.objects.all() if prior.data] == without


def test_a_fit_is_not_stored_with_someone_who_withdrew_while_it_ran(mined, monkeypatch):
    fit = priors.fit_prior

    def withdrawn_from(summaries):
        data = fit(summaries)
        set_consent(member=mined.member, coach=None, kinds=EVERYTHING, pooling=False, coach_may_upload=False)
        return data

    monkeypatch.setattr(priors, "fit_prior", withdrawn_from)
    mining.mine_practice()
    assert Prior.objects.latest("pk").data == fit([Mined.objects.get(member=mined.other_member).summary])


@pytest.mark.parametrize("step", ["summary", "judgement"])
def test_a_member_who_fails_stops_nobody_and_is_shown_to_the_lead(mined, members, monkeypatch, step):
    unlucky = members[0] if step == "summary" else mined.member
    failing_for(unlucky, monkeypatch, ValueError)
    night()
    assert judged() == {"a", "b", "c", "mia", "noa"} - {unlucky.handle}
    assert [row.member for row in failed_mining()] == [unlucky]


def test_a_member_whose_data_keeps_killing_workers_is_put_off(mined, monkeypatch):
    give_days(mined.other_member, patterned_days())
    failing_for(mined.other_member, monkeypatch, SystemExit)
    with time_machine.travel(timezone.now() + timedelta(seconds=1)) as clock:
        for _ in range(3):
            with pytest.raises(SystemExit):
                mining.mine_changed()
            clock.shift(timedelta(minutes=3))
        mining.mine_changed()
        assert [row.member for row in failed_mining()] == [mined.other_member]


def test_a_database_that_is_away_is_not_held_against_a_member(mined, monkeypatch):
    give_days(mined.other_member, patterned_days())
    failing_for(mined.other_member, monkeypatch, OperationalError)
    with pytest.raises(OperationalError):
        mining.mine_changed()
    assert not failed_mining()
