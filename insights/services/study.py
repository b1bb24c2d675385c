"""Mining one member: their insights and summary from their days, and their rules from a prior."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, partial
from typing import Any

from django.db import transaction

from accounts.models import Member
from accounts.refusal import Erased
from accounts.services.members import lock_member
from devices.daytable import DayTable
from devices.own_measures import forget_measures
from devices.selectors import recent_table
from devices.selectors.finished import last_finished
from devices.services.days import note_mined_until
from insights.catalogue.choices import SHIPPED
from insights.catalogue.entries import OWN_TAGS
from insights.catalogue.hypotheses import hypotheses
from insights.drafts import Draft
from insights.facts import is_insight
from insights.methods.cycle import has_phases
from insights.methods.psvi import draft_insights
from insights.methods.rules import draft_rules, judge, summarise, with_verdict
from insights.methods.rules.summary import MemberStatistics
from insights.methods.time_in_bed import lies_awake
from insights.models import Finding, Mined, Prior
from insights.selectors import current_choices
from insights.services.bedtime import refresh_bedtime_estimates
from insights.services.findings import as_finding, replace_findings, standing_drafts, standing_keys
from insights.services.routines import with_kinds_of_day

METHOD_VERSION = 6  # raise it when the methods or the catalogue change, and every member is mined afresh
INSIGHT, RULE = Finding.Type.INSIGHT, Finding.Type.RULE


def study_member(pk: int, prior: Prior | None) -> None:
    """Score the member's insights and store their summary. Given a prior, judge their rules too."""
    member = _member(pk, "consent")
    forget_measures()  # a change to one after this raises the member's revision
    finished = last_finished(member)
    refresh_bedtime_estimates(member)
    choices = current_choices()
    table = recent_table(member, kinds=member.analysed_kinds)
    levers = member.tag_levers.values_list("tag", "healthy")
    tags = dict(levers) if choices.get(OWN_TAGS, SHIPPED).enabled else {}
    tested = hypotheses(choices, tags, table.columns)
    if member.no_more_time_in_bed:
        tested = [pair for pair in tested if not pair.lever.adds_time_in_bed]
    summary = summarise(table, tested)
    insights = draft_insights(with_kinds_of_day(member, table), choices, standing_keys(member, INSIGHT))
    for facts in (draft.facts for draft in insights if member.no_more_time_in_bed):
        if is_insight(facts) and facts.get("lies_awake") is False:
            facts["lies_awake"] = facts["by_intake"] = True  # which gives the step that adds no time in bed
    findings = [as_finding(member, INSIGHT, draft, table.dates[-1].item()) for draft in insights]
    if prior:
        findings += _rules(member, summary, prior, lambda: table, {})
    mined = {
        "revision": member.revision,
        "method_version": METHOD_VERSION,
        "summary": summary,
        "prior": prior,
        "lies_awake": lies_awake(table),
    }
    with transaction.atomic():
        _save(member, [INSIGHT, RULE] if prior else [INSIGHT], findings, mined)
        note_mined_until(member, finished)


def judge_member(pk: int, prior: Prior) -> None:
    """Judge the stored summary against a new prior."""
    member = _member(pk, "consent", "mined")
    mined = member.mined
    if mined.revision != member.revision:  # new days came in since the summary
        return study_member(pk, prior)
    if mined.prior_id and mined.prior_id >= prior.pk:  # another process has got there first
        return None
    # Once the summary has been judged against any prior, the standing rules are from these same days.
    drafted = standing_drafts(member, RULE) if mined.prior_id else {}
    days = cache(partial(recent_table, member, kinds=member.analysed_kinds))
    return _save(member, [RULE], _rules(member, mined.summary, prior, days, drafted), {"prior": prior})


def _member(pk: int, *related: str) -> Member:
    try:
        return Member.objects.select_related(*related).get(pk=pk)
    except Member.DoesNotExist:
        raise Erased("This member's data has been deleted.") from None


def _rules(
    member: Member,
    summary: MemberStatistics,
    prior: Prior,
    days: Callable[[], DayTable],
    drafted: dict[str, tuple[Draft, date]],
) -> list[Finding]:
    """The days are read only for a rule that is not among those already drafted from them."""
    verdicts = judge(summary, prior.data, drafted.keys() or _earned(member, days))
    rules = [(with_verdict(drafted[v.key][0], v), drafted[v.key][1]) for v in verdicts if v.key in drafted]
    if new := [verdict for verdict in verdicts if verdict.key not in drafted]:
        table = days()
        rules += [(draft, table.dates[-1].item()) for draft in draft_rules(table, new)]
    return [as_finding(member, RULE, draft, until) for draft, until in rules]


def _earned(member: Member, days: Callable[[], DayTable]) -> set[str]:
    """The rules that may stay at the lower bar. Once the cycle is allowed for, or no longer, none may."""
    standing = member.findings.filter(type=RULE, standing=True).values_list("key", "evidence")
    return {key for key, evidence in standing if evidence.get("by_phase", False) == has_phases(days())}


@transaction.atomic(savepoint=False)
def _save(member: Member, types: Sequence[str], findings: list[Finding], mined: dict[str, Any]) -> None:
    # If the member changed while this was worked out, it is stale and they are still owed a run.
    if lock_member(member.pk).revision == member.revision:
        if not Mined.objects.filter(pk=member.pk).update(**mined):
            Mined.objects.create(member=member, **mined)
        replace_findings(member, types, findings)
