from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member
from accounts.forms.refusals import refusal_as_error, refuse_unless_valid
from accounts.models import Member
from accounts.refusal import Refused
from coaching.diary.forms.log import EntryForm, TapForm
from coaching.diary.habits import habit_of
from coaching.diary.nights import day_under_way
from coaching.diary.services import log
from coaching.diary.views.outbox import from_outbox
from coaching.worries.services import offer_help
from devices.selectors.schedule import Schedule
from insights.methods.weight import WEIGHT


@require_POST
@from_outbox
def add(request: HttpRequest) -> HttpResponse:
    member, form = as_member(request), TapForm(request.POST)
    offer_help(request, "what")
    refuse_unless_valid(form)
    given = form.cleaned_data
    at = given["at"] or timezone.now()
    if given["day"] and given["time"] is not None:
        if abs(given["day"] - timezone.localdate()) > log.OLDEST:
            raise Refused("That is more than a year away.")
        at = Schedule(member).moment_on(given["day"], given["time"])
    what = given["what"]
    # The unit is the one that the form showed, which a phone may have kept since before a change of units.
    habit = habit_of(what, imperial=given["unit"] == "lb" if given["unit"] else member.imperial)
    if not habit.tap and given["amount"] is None:
        raise Refused(f"{habit.label} needs an amount.")
    if what == WEIGHT and not habit.least <= given["amount"] <= habit.most:
        raise Refused(f"A weight goes from {habit.least:g} to {habit.most:g} {habit.unit}.")
    amount = habit.tap or given["amount"] * habit.size
    log.add_entry(member=member, uid=given["uid"], metric=what, at=at, amount=amount, spelling=form.spelling)
    return redirect(_page_of(member, given["day"]))


def entry(request: HttpRequest, pk: int) -> HttpResponse:
    member = as_member(request)
    entry = get_object_or_404(member.entries.exclude(date=None), pk=pk)
    assert entry.date
    habit = habit_of(entry.metric, member.tag_spellings, imperial=member.imperial)
    back = _page_of(member, entry.date)
    if "delete" in request.POST:
        log.delete_entry(entry)
        return redirect(back)
    form = EntryForm(request.POST or None, habit=habit, at=timezone.localtime(entry.at), amount=entry.amount)
    if form.is_valid():
        at = log.moved_to(entry, form.cleaned_data["time"])
        with refusal_as_error(form, "time"):
            log.change_entry(entry=entry, at=at, amount=form.cleaned_data.get("amount", 1) * habit.size)
            return redirect(back)
    context = {"entry": entry, "habit": habit, "form": form, "back": back}
    return render(request, "coaching/diary/entry.html", context)


def _page_of(member: Member, day: date | None) -> str:
    earlier = day and day < day_under_way(member, timezone.now())
    return reverse("check_in", args=[day]) if earlier else reverse("today")
