"""A coach's own recommendations, taking advice back, and what never to advise."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import as_coach, open_coached, open_row
from accounts.endings import asking_before_ending
from accounts.refusal import Refused
from coaching.advice.forms.library import as_typed
from coaching.advice.forms.own_advice import OwnAdviceForm
from coaching.advice.forms.restrictions import RestrictionForm
from coaching.advice.selectors.cautions import OpenAdvice
from coaching.advice.selectors.library import library_of, saved_named
from coaching.advice.selectors.restrictions import closed_topics
from coaching.advice.selectors.sent import sent_by_coaches
from coaching.advice.services.restrictions import allow_again, rule_out
from coaching.advice.services.sending import keep, withdraw
from coaching.advice.views.preview import preview
from devices.selectors import units_of
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.topics import topic_of


def write(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "advice")
    guideline = GUIDELINES.get(key := request.GET.get("from", ""))
    if key and not guideline:
        raise Http404
    saved = None if request.POST else saved_named(coach, request.GET.get("saved", ""))
    typed = as_typed(saved, units_of(member)) if saved else request.POST
    form = OwnAdviceForm(typed or None, member, coach, guideline)
    if "preview" in request.GET:
        return preview(request, form, form.draft)
    # A redraw follows the choice of a habit.
    if request.POST and "redraw" not in request.GET and form.is_valid():
        with form.keeping_refusal():
            sent = form.save()
            aim = f"Its target is {sent.aim}." if sent.aim else "It has no target."
            messages.success(request, f"Your recommendation is on its way to {member.name}. {aim}")
            return redirect("member_advice", member.pk)
    closed, target = closed_topics(member), form.draft.target
    topic = topic_of(target.lever.habit).key if target else form.draft.advice.topic
    context = {
        "member": member,
        "guideline": guideline,
        "guidelines": [each for each in GUIDELINES.values() if each.topic not in closed],
        "library": [each for each in library_of(coach) if each.topic not in closed],
        "levers": form.levers.values(),
        "lever": form.levers.get(typed.get("habit", "")),
        "restrictions": member.restrictions.all(),
        "row": {
            "typed": {name: getattr(guideline, name, "") for name in ("title", "text", "action")}
            | typed.dict(),
            "stated": form.stated(form.draft),
            "cautions": OpenAdvice(coach, [member]).cautions(member, topic),
            **form.objections(),
        },
    }
    return render(request, "coaching/advice/write.html", context)


@require_POST
def reconsider(request: HttpRequest, pk: int) -> HttpResponse:
    """Withdraw a recommendation, or keep one whose evidence has faded."""
    coach = as_coach(request)
    recommendation = open_row(request, sent_by_coaches(coach), pk, "advice")
    member = recommendation.member
    back = reverse("queue") if "from_queue" in request.POST else reverse("member_advice", args=[member.pk])
    match request.POST.get("decision"):
        case "withdraw":
            with asking_before_ending(request, member, back=back):
                withdraw(recommendation=recommendation, coach=coach)
            messages.success(request, f"Withdrawn. {member.name} no longer sees it.")
        case "keep":
            keep(recommendation=recommendation, coach=coach)
        case _:
            raise Refused("Choose whether to withdraw it or keep it.")
    return redirect(back)


@require_POST
def restrictions(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "advice")
    if topic := request.POST.get("allow"):
        allow_again(member=member, coach=coach, topic=topic)
    elif (form := RestrictionForm(member, request.POST)).is_valid():
        with asking_before_ending(request, member, back=reverse("member_advice", args=[member.pk])):
            rule_out(member=member, coach=coach, **form.cleaned_data)
    else:
        raise Refused("Choose a topic from the list, and keep the reason to 200 characters.")
    return redirect("member_advice", member.pk)


def advice(request: HttpRequest, member_id: int) -> HttpResponse:
    return render(
        request, "coaching/advice/advice.html", {"member": open_coached(request, member_id, "advice")}
    )
