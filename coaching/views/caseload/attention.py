"""Who needs me today."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, log_access, open_coached
from accounts.selectors import called, coached_by, not_sharing
from coaching.attention import standings
from coaching.forms.caseload import SeenForm
from coaching.models.caseload import Case
from coaching.selectors.caseload import groups_of, headcount, most_pressing_first
from coaching.services.rankings import catch_up

PER_PAGE = 25


def members(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    in_order = catch_up(coached_by(coach))
    search, group = request.GET.get("q", "").strip(), request.GET.get("group", "")
    chosen, count = most_pressing_first(coach), headcount(coach)
    if search:
        chosen = chosen.filter(called(search, among=chosen))
    if group:
        chosen = chosen.filter(cases__coach=coach, cases__group=group.replace("\0", ""))
    ids = chosen.values_list("pk", flat=True)
    pages = Paginator(ids, PER_PAGE)
    pages.count = len(ids) if search or group else count.members  # either way, it spares a query
    page = pages.get_page(request.GET.get("page"))
    shown = standings(coach, coached_by(coach).filter(pk__in=list(page)))
    log_access(viewer=coach, members=[standing.member for standing in shown], what="summary")
    context = {
        "in_order": in_order,
        "page": page,
        "sections": {
            "Needs you": [standing for standing in shown if standing.pressing],
            "When you have time": [standing for standing in shown if standing.news and not standing.pressing],
            "Nothing new": [standing for standing in shown if not standing.news],
        },
        "total": count.members,
        "pressing": count.pressing,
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
