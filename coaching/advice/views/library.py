"""A coach's library: advice of their own, to send again."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_coach, open_row
from coaching.advice.forms.library import SavedAdviceForm
from coaching.advice.forms.sending import TargetInput
from coaching.advice.models import TICK, SavedAdvice
from coaching.advice.selectors.library import habits_for_anyone, library_of, what_is_followed
from coaching.advice.selectors.own_targets import safe_range
from coaching.advice.selectors.sent import sent_by_coaches
from devices.selectors import units_of
from devices.units import Units


def library(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    coach = as_coach(request)
    saved = SavedAdvice(coach=coach) if pk is None else get_object_or_404(library_of(coach), pk=pk)
    if saved.pk and "delete" in request.POST:
        saved.delete()
        messages.success(request, "Deleted from your library. What you have sent stays.")
        return redirect("library")
    return _page(request, saved)


def save_to_library(request: HttpRequest, pk: int) -> HttpResponse:
    """It opens as a form, so that the coach can take out whatever was for one member only."""
    coach = as_coach(request)
    sent = open_row(request, sent_by_coaches(coach).filter(entry="", guideline=""), pk, "advice")
    saved = SavedAdvice(coach=coach, title=sent.title, text=sent.text, action=sent.action)
    saved.topic, saved.weekdays = sent.topic, sent.weekdays
    if lever := next((each for each in habits_for_anyone() if each.key == sent.lever), None):
        saved.habit = lever.key
        saved.target = sent.target if TargetInput.of(safe_range(lever), Units()).adjustable else None
    elif sent.is_ticked:
        saved.habit, saved.tick = TICK, units_of(sent.member).label(sent.habit)
    return _page(request, saved, written_for=sent.member.name)


def _page(request: HttpRequest, saved: SavedAdvice, written_for: str = "") -> HttpResponse:
    form = SavedAdviceForm(request.POST or None, instance=saved)
    if form.is_valid():
        form.save()
        messages.success(request, f"“{saved.title}” is in your library.")
        return redirect("library")
    entries = [(each, what_is_followed(each)) for each in library_of(saved.coach)]
    context = {"form": form, "entries": entries, "written_for": written_for}
    return render(request, "coaching/advice/library.html", context)
