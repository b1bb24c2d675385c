"""Who needs me today."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, log_access, open_coached
from accounts.selectors import called, coached_by, not_sharing
from coaching.caseload.attention import standings
from coaching.caseload.forms import SeenForm
from coaching.caseload.models import Case
from coaching.caseload.selectors.members import groups_of

PER_PAGE = 25


def members(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    search, group = request.GET.get("q", "").strip(), request.GET.get("group", "")
    chosen = everyone = standings(coach, coached_by(coach))
    if search:
        named = set(coached_by(coach).filter(called(search, coached_by(coach))).values_list("pk", flat=True))
        chosen = [standing for standing in chosen if standing.member.pk in named]
    if group:
        chosen = [standing for standing in chosen if standing.group == group]
    page = Paginator(chosen, PER_PAGE).get_page(request.GET.get("page"))
    shown = list(page)
    log_access(viewer=coach, members=[standing.member for standing in shown], what="summary")
    context = {
        "page": page,
        "sections": {
            "Needs you": [standing for standing in shown if standing.pressing],
            "When you have time": [standing for standing in shown if standing.news and not standing.pressing],
            "Nothing new": [standing for standing in shown if not standing.news],
        },
        "total": len(everyone),
        "pressing": sum(standing.pressing for standing in everyone),
        "search": search,
        "group": group,
        "groups": groups_of(coach),
        "not_sharing": not_sharing(coach),
    }
    return render(request, "coaching/caseload/members.html", context)


@require_POST
def seen(request: HttpRequest, member_id: int) -> HttpResponse:
    """With no marks, this takes "seen" back."""
    coach, member = as_coach(request), open_coached(request, member_id, "summary")
    form = SeenForm(request.POST)
    if form.is_valid():
        marks = form.cleaned_data["marks"].split()
        Case.objects.update_or_create(member=member, coach=coach, defaults={"seen": marks})
    if "HX-Request" not in request.headers:
        return redirect("members")
    return render(request, "coaching/caseload/row.html", {"standing": standings(coach, [member])[0]})
