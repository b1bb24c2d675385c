"""The lead decides who coaches whom."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from accounts.access import as_lead
from accounts.forms.people import AssignForm, HandOverForm
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import coach_of, coaches
from coaching.practice.services import assignments


@require_POST
def assign(request: HttpRequest, pk: int) -> HttpResponse:
    as_lead(request)
    member, form = get_object_or_404(Member, pk=pk), AssignForm(request.POST)
    if not form.is_valid():
        raise Refused("That person is not a coach.")
    coach, sharing_with = form.cleaned_data["coach"], coach_of(member)
    # Asked here and not by the list, which may be older than the member's consent.
    if sharing_with not in (None, coach) and request.POST.get("ends") != str(member.coach_id):
        return render(
            request, "coaching/practice/confirm_assignment.html", {"member": member, "coach": coach}
        )
    assignments.assign(member=member, coach=coach)
    messages.success(request, f"{member}'s coach is now {member.coach or 'nobody'}.")
    return redirect("people")


def hand_over(request: HttpRequest, pk: int) -> HttpResponse:
    as_lead(request)
    former = get_object_or_404(coaches(), pk=pk)
    form = HandOverForm(request.POST or None, former=former)
    if form.is_valid():
        coach = form.cleaned_data["coach"]
        count = assignments.hand_over(former=former, coach=coach)
        messages.success(request, f"{count} member{pluralize(count)} passed from {former} to {coach}.")
        return redirect("people")
    return render(request, "coaching/practice/hand_over.html", {"former": former, "form": form})
