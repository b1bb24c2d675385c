from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member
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
    if form.is_valid():
        times = {name: form.cleaned_data[name] for name in ("starts", "ends", "bedtime", "wake_time")}
        add_shifts(member=member, dates=form.dates(), **times)
        return redirect("roster")
    schedule = Schedule(member)
    shifts = [
        (shift, *schedule.sleep(shift.date)) for shift in member.shifts.filter(date__gte=today - LISTED_BACK)
    ]
    return render(request, "coaching/diary/roster.html", {"member": member, "form": form, "shifts": shifts})


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    remove_shift(get_object_or_404(as_member(request).shifts, pk=pk))
    return redirect("roster")
