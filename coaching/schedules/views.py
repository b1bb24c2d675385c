"""The sleep schedule: one page for the member and their coach."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, as_member, as_user, open_coached, open_member
from accounts.endings import WouldEnd, asking_before_ending
from accounts.kinds import Kind
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from coaching.advice.selectors.sent import in_force
from coaching.advice.selectors.state import against_a_schedule
from coaching.good_nights.selectors import scores_hidden
from coaching.intake.services import report_drowsy_driving
from coaching.schedules.cautions import Cautions, Unconfirmed
from coaching.schedules.forms import ScheduleForm
from coaching.schedules.selectors import LEEWAY, nights_of, weeks_of
from coaching.schedules.services import end_schedule, pause_schedule, set_schedule, stop_schedule
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.topics import SET_BY_A_SCHEDULE, TOPICS

NIGHTS_LISTED = 14
SHIPPED = {each.action for each in GUIDELINES.values()}  # their topics say truly whether they fit a schedule


def page(request: HttpRequest, member_id: int) -> HttpResponse:
    return _page(request, open_member(request, "sleep schedule", pk=member_id))


def change(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "sleep schedule")
    back, form = redirect("sleep_schedule", member.pk), ScheduleForm(request.POST)
    if request.method != "POST":
        return back
    if "end" in request.POST:
        end_schedule(member=member, coach=coach)
        messages.success(request, "The schedule has ended.")
        return back
    if "pause" in request.POST:
        pause_schedule(member=member, coach=coach)
        return back
    if not form.is_valid():
        return _page(request, member, form)
    try:
        with asking_before_ending(request, member, back=back.url):
            set_schedule(member=member, coach=coach, read=request.POST.get("read", ""), **form.cleaned_data)
    except Unconfirmed as unread:
        return _page(request, member, form, unread.cautions)
    except WouldEnd:
        raise
    except Refused as reason:
        form.add_error(None, str(reason))
        return _page(request, member, form)
    messages.success(request, f"Saved. {member.name}'s plan follows these times.")
    return back


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    if "drowsy" in request.POST:
        messages.success(request, report_drowsy_driving(member=member))
    elif "stop" in request.POST:
        stop_schedule(member=member)
        messages.success(request, "Your sleep schedule has stopped.")
    return redirect("sleep_schedule", member.pk)


def _page(
    request: HttpRequest, member: Member, form: ScheduleForm | None = None, cautions: Cautions | None = None
) -> HttpResponse:
    viewer = as_user(request)
    own, shared = member.user_id == viewer.pk, Kind.SLEEP in kinds_shown(member=member, to=viewer)
    latest = member.sleep_schedules.last() if shared else None
    nights = nights_of(member) if (latest and not scores_hidden(member) if own else shared) else []
    initial = {name: getattr(latest, name) for name in ScheduleForm.base_fields} if latest else {}
    advice = [] if own else list(in_force(viewer).filter(member=member).defer("chart"))
    resting = set(member.recommendations.filter(against_a_schedule()).values_list("pk", flat=True))
    context = {
        "member": member,
        "own": own,
        "shared": shared,
        "schedule": latest,
        "form": form or ScheduleForm(initial=initial),
        "cautions": cautions,
        "weeks": list(weeks_of(nights, diary_first=not latest or latest.diary_first))[::-1],
        "nights": [night for night in nights[::-1][:NIGHTS_LISTED] if night.values],
        "leeway": LEEWAY,
        "resting": [each for each in advice if each.pk in resting],
        "in_doubt": [
            each
            for each in advice
            if each.pk not in resting and each.action not in SHIPPED
            if any(TOPICS[key].named_in(each.action) for key in SET_BY_A_SCHEDULE)
        ],
    }
    return render(request, "coaching/schedules/page.html", context)
