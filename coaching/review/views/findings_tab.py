from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, open_coached, open_row
from accounts.selectors import kinds_shown
from coaching.review.selectors.habit_map import habit_map
from coaching.review.selectors.triage import rejections
from coaching.review.services import decisions


def findings(request: HttpRequest, member_id: int) -> HttpResponse:
    member = open_coached(request, member_id, "findings")
    context = {"member": member, "map": habit_map(member, kinds_shown(member=member, to=as_coach(request)))}
    return render(request, "coaching/review/findings.html", context)


@require_POST
def undo_rejection(request: HttpRequest, pk: int) -> HttpResponse:
    coach = as_coach(request)
    review = open_row(request, rejections(coach), pk, "findings")
    decisions.undo_rejection(review=review, coach=coach)
    messages.success(request, "Undone. Findings on that topic can come to your queue again.")
    return redirect("member_findings", review.member_id)
