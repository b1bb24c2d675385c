from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_member
from coaching.advice.gate import open_advice
from coaching.plan.forms import PlanChoicesForm
from coaching.plan.selectors.tonight import plan_choices
from coaching.plan.services import bring_back_steps, skip_step
from coaching.plan.templatetags import plan_panel


def plan(request: HttpRequest) -> HttpResponse:
    """The panel alone, which Today polls as time passes. Posting brings back the steps that were skipped."""
    member = as_member(request)
    if request.method == "POST":
        bring_back_steps(member)
    return _panel(request)


@require_POST
def skip(request: HttpRequest, pk: int) -> HttpResponse:
    skip_step(get_object_or_404(open_advice(as_member(request)), pk=pk))
    return _panel(request)


def choices(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    topics = set(open_advice(member).exclude(topic="").values_list("topic", flat=True))
    form = PlanChoicesForm(request.POST or None, choices=plan_choices(member), topics=topics)
    if form.is_valid():
        form.save()
        messages.success(request, "Your plan follows these from now on.")
        return redirect("today")
    return render(request, "coaching/plan/choices.html", {"form": form})


def _panel(request: HttpRequest) -> HttpResponse:
    if "HX-Request" not in request.headers:
        return redirect("today")
    return render(request, "coaching/plan/panel.html", plan_panel(as_member(request)))
