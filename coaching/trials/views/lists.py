"""All of one member's results, and the practice's counts."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.access import as_coach, as_lead, as_member, open_coached
from accounts.storage_faults import skipped_if_full
from coaching.advice.gate import shared_follow_ups
from coaching.trials.forms import PauseForm
from coaching.trials.selectors.current import experiments_for, follow_ups_for
from coaching.trials.selectors.what_works import FEWEST_MEMBERS, experiment_counts, follow_up_counts
from coaching.trials.selectors.withheld import withheld_experiments, withheld_follow_ups
from coaching.trials.services.progress import advance
from devices.selectors.schedule import waking_date


def of_member(request: HttpRequest, member_id: int) -> HttpResponse:
    member, coach = open_coached(request, member_id, "results"), as_coach(request)
    with skipped_if_full("the progress of experiments"):
        advance(member)
    context = {
        "member": member,
        "coaching": True,
        "follow_ups": follow_ups_for(coach).filter(member=member).prefetch_related("parts__recommendation"),
        "experiments": experiments_for(coach).filter(member=member),
        "withheld_experiments": withheld_experiments(coach).filter(member=member),
        "withheld_follow_ups": withheld_follow_ups(coach).filter(member=member).count(),
        "form": PauseForm(initial={"first": waking_date(member, timezone.now())}),
    }
    return render(request, "coaching/trials/member.html", context)


def mine(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    context = {
        "member": member,
        "follow_ups": shared_follow_ups(member).prefetch_related("parts__recommendation"),
        "experiments": member.experiments.all(),
        "form": PauseForm(initial={"first": waking_date(member, timezone.now())}),
    }
    return render(request, "coaching/trials/mine.html", context)


def what_works(request: HttpRequest) -> HttpResponse:
    as_lead(request)
    tables = {"Follow-ups": follow_up_counts(), "Experiments": experiment_counts()}
    return render(request, "coaching/trials/what_works.html", {"tables": tables, "fewest": FEWEST_MEMBERS})
