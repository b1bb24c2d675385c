"""Whether a target was kept, where the data cannot tell."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts.access import as_member
from coaching.trials.services import progress as trials


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    member, given = as_member(request), request.POST
    if given.get("kept") in ("yes", "no"):
        trials.answer(
            member=member,
            lever=given.get("lever", ""),
            day=given.get("date", ""),
            kept=given["kept"] == "yes",
        )
    return redirect("plan")
