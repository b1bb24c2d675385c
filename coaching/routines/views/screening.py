"""The lead turns screening on, a member opts in, and their coach sees the result."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, as_lead, as_member, log_access
from accounts.selectors import coached_by
from coaching.routines.forms import ApprovalForm
from coaching.routines.selectors.screening import LOWEST_AUC, approval, screen, steps_model
from coaching.routines.services import opt_in, opt_out, turn_off, turn_on


@require_POST
def choice(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    if "agree" in request.POST:
        opt_in(member=member)
        messages.success(request, "Your coach can now see screening for you.")
    else:
        opt_out(member=member)
        messages.success(request, "Screening is off for you. No result is kept.")
    return redirect("member_routine", member.pk)


def of_member(request: HttpRequest, member_id: int) -> HttpResponse:
    coach = as_coach(request)
    member = get_object_or_404(coached_by(coach), pk=member_id)
    if not (approved := approval()) or not (model := steps_model()):
        return render(request, "coaching/routines/screening.html", {"member": member})
    log_access(viewer=coach, members=[member], what="screening")
    context = {
        "member": member,
        "model": model,
        "approval": approved,
        "screened": screen(member, model),
        "lowest_auc": LOWEST_AUC,
    }
    return render(request, "coaching/routines/screening.html", context)


def switch(request: HttpRequest) -> HttpResponse:
    lead, model = as_lead(request), steps_model()
    form = ApprovalForm(
        request.POST or None, initial={"version": model and model.screening_id}, label_suffix=""
    )
    if "off" in request.POST:
        turn_off()
        messages.success(request, "Screening is off.")
    elif form.is_valid():
        turn_on(lead=lead, **form.cleaned_data)
        messages.success(request, "Screening is on. Each member still chooses whether to take part.")
    else:
        context = {"model": model, "approval": approval(), "form": form, "lowest_auc": LOWEST_AUC}
        return render(request, "coaching/routines/switch.html", context)
    return redirect("screening_switch")
