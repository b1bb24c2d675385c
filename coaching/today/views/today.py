"""A member's Today page."""

from datetime import date, datetime, timedelta

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import as_member
from accounts.models import Member
from accounts.reads import read_ahead, read_standing
from coaching.advice.models import Recommendation
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.nights import (
    check_in_on,
    day_under_way,
    has_slept,
    is_at_work,
    latest_night,
    missed_nights,
)
from coaching.diary.selectors import (
    came_for_other_things,
    first_nights,
    not_counted,
    questions,
    reads_of_questions,
)
from coaching.intake.models import Intake
from coaching.plan.selectors.tonight import reads_of_plan
from coaching.today.selectors.last_night import last_night
from coaching.today.selectors.my_week import still_to_come
from coaching.trials.selectors.current import advice_in_play
from coaching.trials.selectors.stretch import answers_between
from devices.clocks import ONE_DAY
from devices.models.connections import Connection
from devices.selectors.schedule import Schedule
from devices.selectors.sessions import workouts_between

UNANSWERED_SHOWN = 2
STILL_NIGHT = timedelta(hours=2)  # before the usual waking: whoever looks in any earlier may go back to sleep


def today(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    member = _read_for_today(as_member(request), now)
    day, night = day_under_way(member, now), latest_night(member, now)
    done = check_in_on(member, night) is not None
    nightless = not done and came_for_other_things(member, night)
    asking = not done and not nightless and has_slept(member, night, now)
    stage = f"{day}-{night}-{'done' if done else 'asking' if asking else 'asleep'}"
    if request.headers.get("HX-Target") == "live":
        # An installed app stays open overnight, and only the whole page shows a message.
        if request.GET.get("stage") != stage or messages.get_messages(request):
            return HttpResponseClientRedirect(request.path)  # a reload would keep its top out of sight
        return render(request, "coaching/today/live.html", {"member": member, "day": day})
    slept = night if done or asking else night - ONE_DAY
    asked = questions(member, night, _first_visit(request, member, night)) if asking else None
    if asked and not (asked.bedtime or asked.measures or asked.habits):
        asked, asking, nightless = None, False, True
    advice = advice_in_play(member, day)
    context = {
        "member": member,
        "day": day,
        "stage": stage,
        "night": night,
        "slept": slept,
        "done": done,
        "asking": asking,
        "nightless": nightless,
        "at_work": is_at_work(member, now),
        "roster": _roster_link(member, day),
        "form": CheckInForm(None, asked=asked) if asked else None,
        "missed": [] if nightless else missed_nights(member, before=night),
        "not_counted": not_counted(member, night) if done else [],
        "last_night": last_night(member, slept),
        "has_advice": bool(advice),
        "unanswered": [each for each in advice if not each.response][:UNANSWERED_SHOWN],
        "lost": _lost_connections(member),
        "has_history": bool(first_nights(member)) or member.has_history,
        "trying": [each for each in advice if each.response == Recommendation.Response.TRYING],
        "to_come": still_to_come(member),
    }
    return render(request, "coaching/today/today.html", context)


def _roster_link(member: Member, day: date) -> str:
    """It is "wanted" from a shift worker with no shift ahead, and kept from those who work none."""
    work, shifts = member.intake.work if hasattr(member, "intake") else "", Schedule(member).all_shifts
    if work in (Intake.Work.NIGHTS, Intake.Work.SHIFTS) and not any(shift.date >= day for shift in shifts):
        return "wanted"
    return "" if work in (Intake.Work.DAYS, Intake.Work.NONE) and not shifts else "offered"


def _read_for_today(member: Member, now: datetime) -> Member:
    night = latest_night(member, now)
    fortnight = (night - timedelta(16), night + timedelta(4))
    read_ahead(
        *reads_of_plan(member, now),
        *reads_of_questions(member, night),
        *(each.of(member, *fortnight) for each in (answers_between, workouts_between)),
    )
    return _with_coach.first(member) or member


@read_standing
def _with_coach(member: Member) -> QuerySet[Member]:
    return Member.objects.filter(pk=member.pk).select_related("coach", "consent", "intake")


@read_standing
def _lost_connections(member: Member) -> QuerySet[Connection]:
    return member.connections.filter(state="lost").only("source", "error", "member")


def _first_visit(request: HttpRequest, member: Member, night: date) -> datetime:
    """With no device, this is the best sign of when they woke."""
    if timezone.now() < Schedule(member).sleep(night)[1] - STILL_NIGHT:
        return timezone.now()
    if request.session.get("first_visit", [None])[0] != night.isoformat():
        request.session["first_visit"] = [night.isoformat(), timezone.now().isoformat()]
    return datetime.fromisoformat(request.session["first_visit"][1])
