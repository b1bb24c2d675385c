"""A member and their coach keep one list of goals."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import open_member
from accounts.models import Member
from accounts.refusal import Refused
from coaching.goals.forms import GOAL_LENGTH, GoalForm
from coaching.goals.services import add_goal


@require_POST
def add(request: HttpRequest, member_id: int) -> HttpResponse:
    member, form = open_member(request, "goals", pk=member_id), GoalForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused(f"Write the goal in 1 to {GOAL_LENGTH} characters.")
        add_goal(member=member, text=form.cleaned_data["text"])
    except Refused as refusal:
        if "HX-Request" not in request.headers:
            raise
        return _panel(request, member, error=refusal, typed=request.POST.get("text", ""))
    return _panel(request, member)


@require_POST
def change(request: HttpRequest, member_id: int, pk: int) -> HttpResponse:
    member = open_member(request, "goals", pk=member_id)
    goal = get_object_or_404(member.goals, pk=pk)
    if "remove" in request.POST:
        goal.delete()
    else:
        goal.reached = "reached" in request.POST
        goal.save(update_fields=["reached"])
    return _panel(request, member)


def _panel(request: HttpRequest, member: Member, **context: object) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "coaching/goals/goals.html", {"member": member, **context})
    return redirect("intake") if member.user == request.user else redirect("member", member.pk)
