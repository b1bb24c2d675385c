"""What the gate has released to a member, and their answer to it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import as_member
from coaching.advice.gate import released_to
from coaching.advice.models import Recommendation
from coaching.advice.services.answers import mark_read, respond


def advice(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    return render(request, "coaching/advice/all_advice.html", {"member": member, "all": released_to(member)})


def recommendation(request: HttpRequest, pk: int) -> HttpResponse:
    member = as_member(request)
    recommendation = get_object_or_404(released_to(member), pk=pk)
    mark_read([recommendation])
    if request.POST.get("response") in Recommendation.Response.values:
        respond(recommendation, request.POST["response"])
        return redirect("recommendation", pk)
    return render(
        request, "coaching/advice/recommendation.html", {"member": member, "recommendation": recommendation}
    )
