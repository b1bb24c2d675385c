from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member
from accounts.refusal import Refused
from coaching.diary.forms.roster import ShiftsForm
from devices.clocks import ONE_DAY
from devices.selectors.schedule import Schedule
from devices.services.roster import add_shifts, remove_shift, remove_shifts_from

LISTED_BACK = timedelta(days=14)


def roster(request: HttpRequest) -> HttpResponse:
    member, today = as_member(request), timezone.localdate()
    if "clear" in request.POST:
        remove_shifts_from(member=member, first=today)
        return redirect("roster")
    # A rotating roster is typed in a run at a time, so each starts where the last left off.
    latest = member.shifts.order_by("pk").last()
    first = max(today, latest.start.date() + ONE_DAY) if latest else today
    initial = {name: getattr(latest, name) for name in ("starts", "ends") if latest}
    form = ShiftsForm(request.POST or None, initial=initial | {"first": first, "last": first})
    overlaps = False
    if form.is_valid():
        given = {
            name: form.cleaned_data[name] for name in ("starts", "ends", "bedtime", "wake_time", "replace")
        }
        try:
            add_shifts(member=member, dates=form.dates(), **given)
            messages.success(request, "Your roster is saved.")
            return redirect("roster")
        except Refused as reason:
            form.add_error(None, str(reason))
            overlaps = True
    schedule = Schedule(member)
    listed = [shift for shift in schedule.all_shifts if shift.date >= today - LISTED_BACK]
    last_of_day = {shift.date: shift for shift in listed}
    shifts = [(shift, shift == last_of_day[shift.date] and schedule.sleep(shift.date)) for shift in listed]
    over = sum(shift.date < today - ONE_DAY for shift in listed)  # last night's may still be under way
    context = {
        "member": member,
        "form": form,
        "earlier": shifts[:over],
        "shifts": shifts[over:],
        "overlaps": overlaps,
    }
    return render(request, "coaching/diary/roster.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    remove_shift(get_object_or_404(as_member(request).shifts, pk=pk))
    return redirect("roster")
