from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import as_coach, open_coached
from accounts.selectors import kinds_shown
from coaching.review.selectors.habit_map import habit_map


def findings(request: HttpRequest, member_id: int) -> HttpResponse:
    member = open_coached(request, member_id, "findings")
    context = {"member": member, "map": habit_map(member, kinds_shown(member=member, to=as_coach(request)))}
    return render(request, "coaching/review/findings.html", context)
