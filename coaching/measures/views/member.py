"""A coach's page of one member's measures."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from accounts.access import as_coach, open_coached
from accounts.forms.refusals import refuse_unless_valid
from accounts.kinds import Kind
from accounts.models import Member, User
from coaching.measures.forms import EVERY, AskForm, ValueForm
from coaching.measures.selectors import member_measures, tags_to_turn
from coaching.measures.services import members
from devices.selectors import units_of


def member_measures_page(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "measures")
    if request.method == "POST":
        messages.success(request, _act(request, member, coach))
        return redirect("member_measures", member.pk)
    rows = member_measures(member, coach)
    context = {
        "member": member,
        "rows": rows,
        "units": units_of(member),
        "today": timezone.localdate(timezone=member.zone),
        "frequencies": EVERY,
        "tags": tags_to_turn(member, coach),
        "for_tags": [row.measure for row in rows if row.measure.yes_no and row.measure.kind == Kind.HABITS],
    }
    return render(request, "coaching/measures/member.html", context)


def _act(request: HttpRequest, member: Member, coach: User) -> str:
    act, name = request.POST.get("act"), request.POST.get("measure", "")
    if act == "ask":
        refuse_unless_valid(asked := AskForm(request.POST))
        members.ask(member=member, coach=coach, name=name, every=asked.cleaned_data["every"])
        return "Saved."
    if act == "enter":
        refuse_unless_valid(entered := ValueForm(request.POST))
        day, value = entered.cleaned_data["day"], entered.cleaned_data["value"]
        members.enter(member=member, coach=coach, name=name, day=day, value=value)
        if value is None:
            return "Your entry is removed."
        return "Saved. Where they have given a value for that date themselves, theirs counts."
    if act == "turn":
        members.turn_tag_into(member=member, coach=coach, tag=request.POST.get("tag", ""), name=name)
        return "The tag's history is now the measure's, and their check-in asks about it."
    raise Http404
