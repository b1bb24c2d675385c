"""Days to set aside, for illness, travel or new medication."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import open_member
from accounts.models import Member
from accounts.refusal import Refused
from coaching.trials.forms import PauseForm
from coaching.trials.services import progress as trials


@require_POST
def pause(request: HttpRequest, member_id: int) -> HttpResponse:
    member, form = open_member(request, "results", pk=member_id), PauseForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a reason and a first day.")
    trials.pause(member=member, **form.cleaned_data)
    messages.success(request, "Marked. The plan rests on those days.")
    return _back(request, member)


@require_POST
def end_pause(request: HttpRequest, member_id: int, pk: int) -> HttpResponse:
    member = open_member(request, "results", pk=member_id)
    marked = get_object_or_404(member.pauses, pk=pk)
    if "remove" in request.POST:
        marked.delete()
    else:
        trials.resume(pause=marked)
    return redirect("today") if "from_plan" in request.POST else _back(request, member)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("my_results") if member.user == request.user else redirect("member_results", member.pk)
