"""Who needs me today."""

from unicodedata import combining, normalize

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, log_access, open_coached
from accounts.selectors import coached_by
from coaching.attention import standings
from coaching.forms.caseload import SeenForm
from coaching.models.caseload import Case

PER_PAGE = 50


def members(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    everyone = standings(coach, coached_by(coach))
    search, group = request.GET.get("q", "").strip(), request.GET.get("group", "")
    chosen = [
        standing
        for standing in everyone
        if _plain(search) in _plain(standing.member.name) and group in ("", standing.group)
    ]
    page = Paginator(chosen, PER_PAGE).get_page(request.GET.get("page"))
    log_access(viewer=coach, members=[standing.member for standing in page], what="summary")
    context = {
        "page": page,
        "sections": {
            "Needs you": [standing for standing in page if standing.pressing],
            "When you have time": [standing for standing in page if standing.news and not standing.pressing],
            "Nothing new": [standing for standing in page if not standing.news],
        },
        "total": len(everyone),
        "pressing": sum(standing.pressing for standing in everyone),
        "search": search,
        "group": group,
        "groups": sorted({standing.group for standing in everyone} - {""}),
        "not_sharing": coach.coached.exclude(pk__in=coached_by(coach)),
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


def _plain(text: str) -> str:
    """Without case or accents, so that "zoe" finds Zoë."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))
