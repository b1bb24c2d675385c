"""Good nights: one page for the member and their coach."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_member, as_user, open_member
from coaching.good_nights.forms import GoodNightForm
from coaching.good_nights.selectors import score_choices
from coaching.good_nights.services import define_good_night, hide_scores


def good_nights(request: HttpRequest, member_id: int) -> HttpResponse:
    member = open_member(request, "good nights", pk=member_id)
    page = "unfolded" if "HX-Request" in request.headers else "page"
    return render(request, f"coaching/good_nights/{page}.html", {"member": member})


def define(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    choices = score_choices(member)
    initial = model_to_dict(choices) | {"goal_in_week": choices.goal}
    form = GoodNightForm(request.POST or None, initial=initial, label_suffix="")
    if form.is_valid():
        define_good_night(member=member, **form.cleaned_data)
        messages.success(request, "Saved. All your nights are now counted this way.")
        return redirect("good_nights", member.pk)
    return render(request, "coaching/good_nights/define.html", {"member": member, "form": form})


@require_POST
def hide(request: HttpRequest, member_id: int) -> HttpResponse:
    member = open_member(request, "good nights", pk=member_id)
    hide_scores(member=member, by=as_user(request), hidden="show" not in request.POST)
    return redirect("good_nights", member.pk)
