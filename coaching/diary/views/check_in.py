from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.access import as_member
from accounts.forms.refusals import refuse_unless_valid
from accounts.models import Member
from accounts.refusal import Refused
from coaching.diary.forms.check_in import CheckInForm, CheckInSettingsForm
from coaching.diary.models import CheckInSettings
from coaching.diary.nights import latest_night
from coaching.diary.selectors import asks_night, not_counted, questions, settings_of
from coaching.diary.services import check_ins
from coaching.diary.services.log import OLDEST
from coaching.diary.views.outbox import from_outbox, is_queued
from coaching.worries.services import offer_help
from devices.clocks import ONE_DAY
from devices.own_measures import own_among


@from_outbox
def check_in(request: HttpRequest, day: date) -> HttpResponse:
    """One day and its night, to fill in or correct."""
    member = as_member(request)
    latest = latest_night(member, timezone.now())
    if day > latest and request.method != "POST":
        return redirect("today")
    check_ins.refuse_unless_over(member, day)
    if "delete" in request.POST:
        check_ins.delete_check_in(member=member, day=day)
        return redirect("check_in", day)
    answered = request.method == "POST"
    form = CheckInForm(request.POST if answered else None, asked=questions(member, day, answered=answered))
    refusal = None
    offer_help(request, "note")
    if form.is_bound:
        try:
            with check_ins.hearing_drowsiness(member, day, reported=form["drowsy_driving"].data):
                _save(request, member, form)
            return redirect("today")
        except Refused as reason:
            if is_queued(request):
                raise
            refusal = reason
    context = {
        "member": member,
        "day": day,
        "form": form,
        "refusal": refusal,
        "doubted": isinstance(refusal, check_ins.Doubted),
        "not_counted": not_counted(member, day),
        "earlier": day - ONE_DAY if day - ONE_DAY > latest - OLDEST else None,
        "later": day + ONE_DAY if day < latest else None,
    }
    return render(request, "coaching/diary/earlier_day.html", context, status=409 if refusal else 200)


def _save(request: HttpRequest, member: Member, form: CheckInForm) -> None:
    refuse_unless_valid(form)
    day = form.asked.day
    answers = form.answers()
    warning = check_ins.check_in(member=member, day=day, **answers)
    words = f"Your check-in for {day:%A}{' night' if answers['bedtime'] else ''} is saved."
    for own in own_among(answers["measures"]):
        if own.retired:
            words += f" Your practice no longer asks about “{own.label}”, but your answer is kept."
    if left_out := not_counted(member, day):
        words += (
            f" Left out of your data, as you were not sure that it was all: {', '.join(left_out).lower()}."
        )
    if warning:
        messages.warning(request, warning)
    messages.success(request, words)


def check_in_settings(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    night = asks_night(member, latest_night(member, timezone.now()))
    form = CheckInSettingsForm(request.POST or None, chosen=settings_of(member), night=night)
    if form.is_valid():
        wanted, shown = (form.cleaned_data.pop(name, ()) for name in ("own", "own_shown"))
        for pk in shown:
            member.askings.filter(pk=pk).update(declined=pk not in wanted)
        CheckInSettings.objects.update_or_create(member=member, defaults=form.cleaned_data)
        messages.success(request, "Your choices are saved.")
        return redirect("today")
    return render(request, "coaching/diary/settings.html", {"form": form})
