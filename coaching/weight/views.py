from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import as_member
from coaching.good_nights.selectors import hidden_from
from coaching.weight.selectors import weight_trend
from coaching.weight.services import hide_weight
from devices.forms import SPANS, PeriodForm
from insights.methods.weight import WEIGHT


def weight(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    if request.method == "POST":
        hide_weight(member=member, hidden="show" not in request.POST)
        return redirect("weight")
    hidden, span = WEIGHT in hidden_from(member), PeriodForm(request.GET).asked().get("days") or 90
    shown = None if hidden else weight_trend(member, span)
    context = {"member": member, "hidden": hidden, "weight": shown, "span": span, "spans": SPANS}
    return render(request, "coaching/weight/page.html", context)
