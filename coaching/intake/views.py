from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_member
from accounts.selectors import coach_of
from coaching.intake.forms import IntakeForm
from coaching.worries.services import offer_help


def intake(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    form = IntakeForm(request.POST if request.method == "POST" else None, member=member)
    offer_help(request, "goals", "medication")
    if form.is_valid():
        warned = form.save().warning_signs
        messages.success(request, "Thank you. Your answers are saved.")
        return redirect("intake" if warned else "home")
    context = {"member": member, "form": form, "coach": coach_of(member)}
    return render(request, "coaching/intake/intake.html", context)
