"""A member's Today page."""

from datetime import date, datetime, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import as_member
from coaching.advice.models import Recommendation
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.nights import day_under_way, has_slept, latest_night, missed_nights
from coaching.diary.selectors import came_for_other_things, not_counted, questions
from coaching.today.selectors.last_night import last_night
from coaching.today.selectors.my_week import still_to_come
from coaching.trials.selectors.current import advice_in_play
from devices.clocks import ONE_DAY
from devices.selectors.schedule import Schedule

UNANSWERED_SHOWN = 2
STILL_NIGHT = timedelta(hours=2)  # before the usual waking: whoever looks in any earlier may go back to sleep


def today(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    now = timezone.now()
    day, night = day_under_way(member, now), latest_night(member, now)
    done = member.check_ins.filter(date=night).exists()
    nightless = not done and came_for_other_things(member, night)
    asking = not done and not nightless and has_slept(member, night, now)
    stage = f"{day}-{night}-{'done' if done else 'asking' if asking else 'asleep'}"
    if request.headers.get("HX-Target") == "live":
        if request.GET.get("stage") != stage:  # an installed app stays open overnight
            return HttpResponseClientRefresh()
        return render(request, "coaching/today/live.html", {"member": member, "day": day})
    slept = night if done or asking else night - ONE_DAY
    unanswered = list(advice_in_play(member, day).filter(response="")[:UNANSWERED_SHOWN])
    context = {
        "member": member,
        "day": day,
        "stage": stage,
        "night": night,
        "slept": slept,
        "done": done,
        "asking": asking,
        "nightless": nightless,
        "form": CheckInForm(None, asked=questions(member, night, _first_visit(request, night)))
        if asking
        else None,
        "missed": [] if nightless else missed_nights(member, before=night),
        "not_counted": not_counted(member, night) if done else [],
        "last_night": last_night(member, slept),
        "unanswered": unanswered,
        "trying": advice_in_play(member, day).filter(response=Recommendation.Response.TRYING),
        "to_come": still_to_come(member),
    }
    return render(request, "coaching/today/today.html", context)


def _first_visit(request: HttpRequest, night: date) -> datetime:
    """With no device, this is the best sign of when they woke."""
    if timezone.now() < Schedule(as_member(request)).sleep(night)[1] - STILL_NIGHT:
        return timezone.now()
    if request.session.get("first_visit", [None])[0] != night.isoformat():
        request.session["first_visit"] = [night.isoformat(), timezone.now().isoformat()]
    return datetime.fromisoformat(request.session["first_visit"][1])
