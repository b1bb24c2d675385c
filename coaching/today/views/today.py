"""A member's Today page."""

from datetime import date, datetime, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import as_member
from coaching.advice.gate import open_advice
from coaching.advice.models import Recommendation
from coaching.advice.services.answers import mark_read
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.selectors import questions
from coaching.today.selectors.last_night import last_night
from coaching.today.selectors.my_week import still_to_come
from coaching.trials.selectors.current import advice_in_play
from devices.clocks import ONE_DAY
from devices.selectors.schedule import Schedule, waking_date

UNANSWERED_SHOWN = 3
STILL_NIGHT = timedelta(hours=2)  # before the usual waking: whoever looks in any earlier may go back to sleep


def today(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    day = waking_date(member, timezone.now())
    if request.headers.get("HX-Target") == "live":
        if request.GET.get("day") != day.isoformat():  # an installed app stays open overnight
            return HttpResponseClientRefresh()
        return render(request, "coaching/today/live.html", {"member": member, "day": day})
    yesterday = day - ONE_DAY
    done = member.check_ins.filter(date=yesterday).exists()
    unanswered = list(open_advice(member).filter(response="")[:UNANSWERED_SHOWN])
    mark_read(unanswered)
    context = {
        "member": member,
        "day": day,
        "yesterday": yesterday,
        "form": None
        if done
        else CheckInForm(None, asked=questions(member, yesterday, _first_visit(request, day))),
        "last_night": last_night(member, yesterday),
        "unanswered": unanswered,
        "trying": advice_in_play(member, day).filter(response=Recommendation.Response.TRYING),
        "to_come": still_to_come(member),
    }
    return render(request, "coaching/today/today.html", context)


def _first_visit(request: HttpRequest, day: date) -> datetime:
    """With no device, this is the best sign of when they woke."""
    if timezone.now() < Schedule(as_member(request)).sleep(day - ONE_DAY)[1] - STILL_NIGHT:
        return timezone.now()
    if request.session.get("first_visit", [None])[0] != day.isoformat():
        request.session["first_visit"] = [day.isoformat(), timezone.now().isoformat()]
    return datetime.fromisoformat(request.session["first_visit"][1])
