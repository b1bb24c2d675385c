from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET

from accounts.access import as_coach, as_member, as_user, log_access, open_row
from accounts.endings import asking_before_ending
from coaching.advice.forms.sending import AdviceDraft, SendingForm
from coaching.advice.gate import shared_follow_ups
from coaching.advice.services.sending import When
from coaching.advice.views.preview import preview
from coaching.good_nights.selectors import scores_hidden
from coaching.trials.models import Followed
from coaching.trials.selectors.current import follow_ups_for
from coaching.trials.selectors.results import SINCE, follow_up_flags, goals_served, habits_of, moved
from coaching.trials.services.follow_ups import change, decide, room_to_change, share_follow_up, successor_of
from devices.selectors import units_of
from devices.selectors.schedule import waking_date


@require_GET
def page(request: HttpRequest, pk: int) -> HttpResponse:
    coached = follow_ups_for(as_user(request)).filter(pk=pk).first()
    follow_up = coached or get_object_or_404(shared_follow_ups(as_member(request)), pk=pk)
    member = follow_up.member
    log_access(viewer=as_user(request), members=[member], what="results")
    outcomes = follow_up.result.get("outcomes", []) if coached or not scores_hidden(member) else []
    context = {
        "member": member,
        "follow_up": follow_up,
        "coaching": bool(coached),
        "habits": habits_of(follow_up, waking_date(member, timezone.now())),
        "outcomes": [moved(each["outcome"], each, SINCE, units_of(member)) for each in outcomes],
        "goals": goals_served(follow_up, as_user(request)),
        "flags": follow_up_flags(follow_up),
    }
    return render(request, "coaching/trials/follow_up.html", context)


def act(request: HttpRequest, pk: int) -> HttpResponse:
    """Share the result, or continue or retire one of its recommendations."""
    coach = as_coach(request)
    follow_up = open_row(request, follow_ups_for(coach), pk, "results")
    if "share" in request.POST:
        share_follow_up(follow_up=follow_up, coach=coach)
        messages.success(request, f"{follow_up.member.name} can now read this result.")
    for part in follow_up.parts.all():
        for decision in (Followed.Decision.CONTINUED, Followed.Decision.RETIRED):
            if request.POST.get(decision) == str(part.pk):
                with asking_before_ending(request, follow_up.member, back=reverse("follow_up", args=[pk])):
                    decide(part=part, coach=coach, decision=decision)
    return redirect("follow_up", pk)


def change_advice(request: HttpRequest, pk: int) -> HttpResponse:
    coach = as_coach(request)
    part = get_object_or_404(Followed.objects.filter(follow_up__in=follow_ups_for(coach)), pk=pk)
    if not part.follow_up.verdict:
        raise Http404
    old = part.recommendation
    log_access(viewer=coach, members=[old.member], what="results")
    form, draft = SendingForm(request.POST or None), AdviceDraft(successor_of(part), room_to_change(part))
    if "preview" in request.GET:
        return preview(request, form, draft)
    if form.is_valid():
        form.require("action")
    if form.is_valid():
        with form.keeping_refusal():
            sending = form.sending(When.SOON, draft, units_of(old.member))
            change(part=part, coach=coach, action=form.cleaned_data["action"], sending=sending)
            messages.success(request, f"The changed advice is on its way to {old.member.name}.")
            return redirect("follow_up", part.follow_up_id)
    context = {
        "part": part,
        "action": request.POST.get("action", old.action),
        "row": {"stated": form.stated(draft), **form.objections()},
    }
    return render(request, "coaching/trials/change.html", context)
