from datetime import date, timedelta
from typing import Any

from django import template
from django.db.models import QuerySet
from django.template import Context
from django.utils import timezone

from accounts.models import Member
from accounts.reads import read_standing
from coaching.advice.gate import shared_follow_ups
from coaching.trials.models import Experiment, FollowUp
from coaching.trials.selectors.current import experiments_for, live_experiment, questions, shared_results
from devices.selectors import units_of
from insights.catalogue.experiments import testable
from insights.catalogue.levers import lever_of
from insights.facts import is_rule
from insights.methods.trials.effect import Verdict
from insights.models import Finding
from insights.telling import trials

register = template.Library()
register.filter(trials.outcome_name)
register.filter(trials.length_words)
register.filter(trials.what_is_judged)

NEWS = timedelta(weeks=1)


@register.filter
def headline(trial: FollowUp | Experiment) -> str:
    if not trial.verdict:
        return "Under way"
    verdict = Verdict(trial.verdict)
    return trials.FOLLOW_UP[verdict][0] if isinstance(trial, FollowUp) else trials.EXPERIMENT[verdict]


@register.filter
def meaning(trial: FollowUp | Experiment) -> str:
    if isinstance(trial, FollowUp):
        return trials.FOLLOW_UP[Verdict(trial.verdict)][1]
    return trials.experiment_sentence(Verdict(trial.verdict), aim_of(trial), trial.outcome)


@register.filter
def aim_of(experiment: Experiment) -> str:
    return trials.asked(experiment.lever, experiment.target, units_of(experiment.member))


@register.filter
def detectable(experiment: Experiment) -> str:
    return units_of(experiment.member).difference(experiment.outcome, experiment.detectable)


@read_standing
def _follow_ups_shared(member: Member) -> QuerySet[FollowUp, Any]:
    return shared_follow_ups(member).order_by("-shared_at").values_list("shared_at", flat=True)[:1]


@register.inclusion_tag("coaching/trials/notes.html")
def trial_notes(member: Member, today: date) -> dict[str, Any]:
    """For the plan: a proposal, fresh results, and what Cairn has to ask."""
    experiment, since = live_experiment(member), timezone.now() - NEWS
    shared = [*_follow_ups_shared(member), *(each.shared_at for each in shared_results(member))]
    return {
        "proposed": experiment if experiment and experiment.state == Experiment.State.PROPOSED else None,
        "has_news": any(at and at > since for at in shared),
        "questions": questions(member, today),
    }


@register.inclusion_tag("coaching/trials/tested.html", takes_context=True)
def tested(context: Context, finding: Finding) -> dict[str, Any]:
    """For a rule that a coach is reading: what an experiment made of it, or a way to start one."""
    page: Any = context.render_context.dicts[0]  # one query serves every card of the queue
    if tested not in page:
        settled = experiments_for(context["request"].user).exclude(verdict__in=("", Verdict.CANNOT_TELL))
        page[tested] = {
            (e.member_id, e.lever_key, e.outcome): e for e in settled.order_by("pk").defer("result")
        }
    facts = finding.typed_facts
    if not is_rule(facts) or not testable(lever_of(facts["lever"], facts["healthy"])):
        return {}
    return {
        "finding": finding,
        "experiment": page[tested].get((finding.member_id, facts["lever"], facts["outcome"])),
    }
