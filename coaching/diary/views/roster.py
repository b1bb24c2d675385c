from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member
from accounts.refusal import Refused
from coaching.diary.forms.roster import ShiftsForm
from devices.selectors.schedule import Schedule
from devices.services.roster import add_shifts, remove_shift, remove_shifts_from

LISTED_BACK = timedelta(days=14)


def roster(request: HttpRequest) -> HttpResponse:
    member, today = as_member(request), timezone.localdate()
    if "clear" in request.POST:
        remove_shifts_from(member=member, first=today)
        return redirect("roster")
    form = ShiftsForm(request.POST or None, initial={"first": today, "last": today})
    overlaps = False
    if form.is_valid():
        given = {
            name: form.cleaned_data[name] for name in ("starts", "ends", "bedtime", "wake_time", "replace")
        }
        try:
            add_shifts(member=member, dates=form.dates(), **given)
            return redirect("roster")
        except Refused as reason:
            form.add_error(None, str(reason))
            overlaps = True
    schedule = Schedule(member)
    listed = [shift for shift in schedule.all_shifts if shift.date >= today - LISTED_BACK]
    last_of_day = {shift.date: shift for shift in listed}
    shifts = [(shift, shift == last_of_day[shift.date] and schedule.sleep(shift.date)) for shift in listed]
    context = {"member": member, "form": form, "shifts": shifts, "overlaps": overlaps}
    return render(request, "coaching/diary/roster.html", context)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    remove_shift(get_object_or_404(as_member(request).shifts, pk=pk))
    return redirect("roster")
