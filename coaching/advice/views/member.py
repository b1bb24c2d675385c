"""What the gate has released to a member, and their answer to it."""

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_member
from coaching.advice.gate import released_to, unread_advice
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import with_state
from coaching.advice.services.answers import mark_read, respond


def advice(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    sent = with_state(released_to(member).defer("chart", "basis"))
    context = {"member": member, "all": sorted(sent, key=lambda each: each.state.is_over)}
    return render(request, "coaching/advice/all_advice.html", context)


def recommendation(request: HttpRequest, pk: int) -> HttpResponse:
    member = as_member(request)
    # One email stands for a run of advice, so the page that it opens leads on to the rest.
    context = {"member": member, "unread": unread_advice(member).exclude(pk=pk).defer("chart", "basis")}
    if member.recommendations.filter(pk=pk, released_at__lte=F("withdrawn_at")).exists():
        # Their email still links here.
        return render(request, "coaching/advice/withdrawn.html", context, status=404)
    recommendation = get_object_or_404(released_to(member), pk=pk)
    mark_read([recommendation])
    if request.POST.get("response") in Recommendation.Response.values:
        respond(recommendation, request.POST["response"])
        return redirect("recommendation", pk)
    return render(
        request, "coaching/advice/recommendation.html", context | {"recommendation": recommendation}
    )
