"""A member and their coach keep one list of goals."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import as_user, open_member
from accounts.forms.refusals import refusal_as_error
from accounts.models import Member
from accounts.refusal import Refused
from coaching.goals.forms import GOAL_LENGTH, GoalForm, NumberForm
from coaching.goals.models import Goal
from coaching.goals.selectors import goals_seen, measures_for_goals
from coaching.goals.services import add_goal, set_number, warn_of_goals
from coaching.goals.wishes import wished_for
from coaching.worries.selectors import help_for
from coaching.worries.services import offer_help


@require_POST
def add(request: HttpRequest, member_id: int) -> HttpResponse:
    member, form = open_member(request, "goals", pk=member_id), GoalForm(request.POST)
    own, typed = member.user == request.user, request.POST.get("text", "")
    if own and "HX-Request" not in request.headers:
        offer_help(request, "text")
    help = help_for(typed) if own else ""
    try:
        if not form.is_valid():
            raise Refused(f"Write the goal in 1 to {GOAL_LENGTH} characters.")
        add_goal(member=member, text=form.cleaned_data["text"])
    except Refused as refusal:
        if "HX-Request" not in request.headers:
            raise
        return _panel(request, member, error=refusal, typed=typed, help=help)
    if own:
        warn_of_goals(member)
    return _panel(request, member, help=help)


@require_POST
def change(request: HttpRequest, member_id: int, pk: int) -> HttpResponse:
    member = open_member(request, "goals", pk=member_id)
    goal = _goal(request, member, pk)
    if "remove" in request.POST:
        goal.delete()
    else:
        goal.reached = "reached" in request.POST
        goal.save(update_fields=["reached"])
    return _panel(request, member)


def number(request: HttpRequest, member_id: int, pk: int | None = None) -> HttpResponse:
    """First the measure, then its levels in the member's own units."""
    member, viewer = open_member(request, "goals", pk=member_id), as_user(request)
    goal, own = _goal(request, member, pk) if pk else None, member.user_id == viewer.pk
    recorded, others = measures_for_goals(member, viewer)
    name = request.GET.get("measure", goal.metric if goal else "")
    chosen = next((entry for entry in (*recorded, *others) if entry.name == name), None)
    back, form = reverse("today") if own else reverse("member", args=[member.pk]), None
    if chosen:
        goal = goal or member.goals.filter(reached=False, metric=name).first()
        form = NumberForm(request.POST or None, member=member, name=name, goal=goal)
    if own:
        offer_help(request, "text")
    if form and form.is_valid():
        with refusal_as_error(form):
            set_number(member=member, name=name, goal=goal, **form.cleaned_data)
            if own:
                warn_of_goals(member)
            messages.success(request, "The goal is saved.")
            return redirect(back)
    context = {
        "member": member,
        "own": own,
        "back": back,
        "goal": goal,
        "chosen": chosen,
        "likely": next(iter(wished_for(goal.text)), "") if goal else "",
        "unknown": name and not chosen,
        "form": form,
        "measures": (("Recorded lately", recorded), ("Not recorded lately", others)),
    }
    return render(request, "coaching/goals/number.html", context)


def _goal(request: HttpRequest, member: Member, pk: int) -> Goal:
    for goal in goals_seen(member, as_user(request)):
        if goal.pk == pk:
            return goal
    raise Http404


def _panel(request: HttpRequest, member: Member, **context: object) -> HttpResponse:
    if "HX-Request" in request.headers:
        goals = goals_seen(member, as_user(request))
        return render(request, "coaching/goals/goals.html", {"member": member, "goals": goals, **context})
    return redirect("intake") if member.user == request.user else redirect("member", member.pk)
