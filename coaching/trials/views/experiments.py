from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_coach, as_member, as_user, log_access, open_coached
from accounts.endings import asking_before_ending
from accounts.refusal import Refused
from accounts.selectors import of_coach
from accounts.storage_faults import skipped_if_full
from coaching.advice.gate import shared_experiments
from coaching.good_nights.selectors import scores_hidden
from coaching.trials.forms import Proposal
from coaching.trials.models import LIVE, Experiment
from coaching.trials.selectors.current import experiments_for
from coaching.trials.selectors.results import ARMS, adherence_words, experiment_flags, moved
from coaching.trials.services import experiments
from coaching.trials.services.progress import advance
from devices.selectors import units_of
from devices.selectors.schedule import waking_date
from insights.telling.trials import asked


def propose(request: HttpRequest, member_id: int) -> HttpResponse:
    member, coach = open_coached(request, member_id, "results"), as_coach(request)
    form, units = Proposal(member, coach, request.POST or request.GET), units_of(member)
    if request.method == "POST" and form.lever and form.design:
        days = next((days for days in form.design.detectable if str(days) == request.POST.get("days")), 0)
        # Without scripts, the form can hold lengths that were worked out for another choice.
        if request.POST.get("sized") == f"{form.lever.key} {form.outcome}":
            made = experiments.propose(
                member=member, coach=coach, lever=form.lever, outcome=form.outcome, days=days
            )
            messages.success(request, f"Proposed. It starts the day after {member.name} agrees.")
            return redirect("experiment", made.pk)
    context: dict[str, Any] = {"member": member, "form": form}
    context["busy"] = member.experiments.filter(state__in=LIVE).exists()
    if form.design:
        target = form.design.target
        context |= {
            "aim": asked(target.lever, target.value, units),
            "wanted": units.difference(form.outcome, form.design.wanted),
        }
    return render(request, "coaching/trials/propose.html", context)


def page(request: HttpRequest, pk: int) -> HttpResponse:
    user = as_user(request)
    coached = experiments_for(user).filter(pk=pk).first()
    experiment = coached or get_object_or_404(as_member(request).experiments, pk=pk)
    member = experiment.member
    own = member.user_id == user.pk
    log_access(viewer=user, members=[member], what="results")
    if request.method == "POST":
        _act(request, experiment, own=own, coaching=bool(coached))
        return redirect("experiment", pk)
    if experiment.live:
        with skipped_if_full("the progress of experiments"):
            advance(member)
        experiment.refresh_from_db()
    units, today = units_of(member), waking_date(member, timezone.now())
    context: dict[str, Any] = {
        "member": member,
        "experiment": experiment,
        "own": own,
        "coaching": bool(coached),
        "day": experiment.start and (today - experiment.start).days + 1,
        "flags": experiment_flags(experiment),
    }
    if experiment.verdict and (coached or shared_experiments(member).filter(pk=pk).exists()):
        kept = experiment.result["adherence"]
        context["kept"] = {ARMS[arm]: adherence_words(kept[arm], experiment.lever, units) for arm in ARMS}
        if coached or not scores_hidden(member):
            context["outcome"] = moved(experiment.outcome, experiment.result, ARMS, units)
    return render(request, "coaching/trials/experiment.html", context)


@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    """A coach answers for what a member is asked to do, even once its data is no longer shared."""
    coach = as_coach(request)
    experiment = get_object_or_404(of_coach(coach, Experiment.objects.all()), pk=pk)
    log_access(viewer=coach, members=[experiment.member], what="results")
    experiments.stop(experiment=experiment, coach=coach)
    messages.success(request, "The experiment is stopped.")
    return redirect("member_results", experiment.member_id)


def _act(request: HttpRequest, experiment: Experiment, *, own: bool, coaching: bool) -> None:
    match request.POST.get("do"):
        case "agree" if own:
            experiments.agree(experiment=experiment)
        case "stop":
            experiments.stop(experiment=experiment, coach=None if own else as_coach(request))
        case "share" if coaching:
            with asking_before_ending(request, experiment.member, back=request.path):
                experiments.share_experiment(experiment=experiment, coach=as_coach(request))
        case "file" if coaching:
            experiments.file_away(experiment=experiment, coach=as_coach(request))
        case _:
            raise Refused("That is not something that you can do with this experiment.")
