from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.access import as_member
from coaching.diary.forms.check_in import CheckInForm, CheckInSettingsForm
from coaching.diary.models import CheckInSettings
from coaching.diary.selectors import questions, settings_of
from coaching.diary.services import check_ins
from coaching.diary.services.log import OLDEST
from coaching.diary.views.outbox import from_outbox, refuse_unless_valid
from devices.clocks import ONE_DAY
from devices.selectors.schedule import waking_date


@from_outbox
def check_in(request: HttpRequest, day: date) -> HttpResponse:
    """An earlier day, to fill in or correct."""
    member = as_member(request)
    today = waking_date(member, timezone.now())
    if day >= today and request.method != "POST":
        return redirect("today")
    check_ins.refuse_unless_over(member, day)
    form = CheckInForm(request.POST or None, asked=questions(member, day))
    if request.method != "POST":
        context = {
            "member": member,
            "day": day,
            "form": form,
            "earlier": day - ONE_DAY if day > today - OLDEST else None,
            "later": day + ONE_DAY if day + ONE_DAY < today else None,
        }
        return render(request, "coaching/diary/earlier_day.html", context)
    if "delete" in request.POST:
        check_ins.delete_check_in(member=member, day=day)
        return redirect("check_in", day)
    refuse_unless_valid(form)
    check_ins.check_in(member=member, day=day, **form.answers())
    messages.success(request, "Your check-in is saved.")
    return redirect("today")


def check_in_settings(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    form = CheckInSettingsForm(request.POST or None, chosen=settings_of(member))
    if form.is_valid():
        CheckInSettings.objects.update_or_create(member=member, defaults=form.cleaned_data)
        messages.success(request, "Your choices are saved.")
        return redirect("today")
    return render(request, "coaching/diary/settings.html", {"form": form})
