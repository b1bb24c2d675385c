"""Training: one page for the member and their coach."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import as_member, as_user, open_member
from accounts.kinds import Kind
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from coaching.diary.views.outbox import from_outbox, is_queued
from coaching.training.forms import EffortForm
from coaching.training.selectors import training_of
from coaching.training.services import rate_session
from devices.forms import SPANS, PeriodForm

SESSIONS_ON_A_PAGE = 15


def training(request: HttpRequest, member_id: int) -> HttpResponse:
    viewer, member = as_user(request), open_member(request, "training", pk=member_id)
    span = PeriodForm(request.GET).asked().get("days") or 90
    shown = training_of(member, viewer, span, request.GET.get("load", ""))
    sessions = Paginator(shown.sessions if shown else [], SESSIONS_ON_A_PAGE)
    context = {
        "member": member,
        "own": member.user_id == viewer.pk,
        "shared": Kind.ACTIVITY in kinds_shown(member=member, to=viewer),
        "training": shown,
        "sessions": sessions.get_page(request.GET.get("page")),
        "span": span,
        "spans": SPANS,
    }
    return render(request, "coaching/training/page.html", context)


@require_POST
@from_outbox
def effort(request: HttpRequest) -> HttpResponse:
    member, form = as_member(request), EffortForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused("Choose an effort from 1 to 10.")
        sport = rate_session(member=member, **form.cleaned_data)
        messages.success(request, f"{sport}: effort {form.cleaned_data['effort']} of 10.")
    except Refused as reason:
        if is_queued(request):
            raise
        messages.error(request, str(reason))
    if "list" in request.POST:
        return redirect(f"{reverse('training', args=[member.pk])}?{request.GET.urlencode()}#sessions")
    return redirect("today")
