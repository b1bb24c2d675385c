"""The tabs of a member's page, as their coach sees it."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, open_coached
from accounts.selectors import kinds_shown
from coaching.advice.gate import open_advice
from coaching.advice.selectors.sent import sent_by_coaches
from coaching.advice.selectors.state import with_state
from coaching.caseload.attention import standings
from coaching.caseload.forms import CaseForm, NoteForm
from coaching.caseload.models import Case
from coaching.caseload.selectors.members import groups_of
from coaching.caseload.selectors.report import what_fits
from coaching.caseload.selectors.trends import trends
from coaching.goals.selectors import goals_seen, progress_seen
from devices.forms import SPANS, PeriodForm

HEADLINES = 4  # trends on the overview and in the report
PICTURED_GOALS = 2  # in the report


def overview(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "overview")
    (standing,) = standings(coach, [member])
    kept = model_to_dict(standing.case) if standing.case else {}
    case = CaseForm(request.POST if "case" in request.POST else None, initial=kept, label_suffix="")
    note = NoteForm(request.POST if "note" in request.POST else None, label_suffix="")
    if case.is_valid():
        Case.objects.update_or_create(member=member, coach=coach, defaults=case.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("member", member.pk)
    if note.is_valid():
        member.notes.create(coach=coach, **note.cleaned_data)
        messages.success(request, "Your note is saved.")
        return redirect("member", member.pk)
    context = {
        "member": member,
        "standing": standing,
        "trends": trends(member, kinds_shown(member=member, to=coach), 30)[:HEADLINES],
        "case_form": case,
        "groups": groups_of(coach),
        "note_form": note,
        "notes": member.notes.filter(coach=coach),
    }
    return render(request, "coaching/caseload/overview.html", context)


@require_POST
def delete_note(request: HttpRequest, member_id: int, pk: int) -> HttpResponse:
    member = open_coached(request, member_id, "overview")
    get_object_or_404(member.notes, coach=as_coach(request), pk=pk).delete()
    return redirect("member", member.pk)


def member_trends(request: HttpRequest, member_id: int) -> HttpResponse:
    member = open_coached(request, member_id, "trends")
    span = PeriodForm(request.GET).asked().get("days") or 90
    shown = trends(member, kinds_shown(member=member, to=as_coach(request)), span)
    context = {"member": member, "trends": shown, "span": span, "spans": SPANS}
    return render(request, "coaching/caseload/trends.html", context)


def report(request: HttpRequest, member_id: int) -> HttpResponse:
    """One sheet of paper. It may be left on a desk or handed over, so it holds no private notes."""
    coach, member = as_coach(request), open_coached(request, member_id, "report")
    progress = progress_seen(member, coach)[:PICTURED_GOALS]
    pictured = [each.goal for each in progress]
    goals = [goal for goal in goals_seen(member, coach) if not goal.reached and goal not in pictured]
    advice = with_state(sent_by_coaches(coach).filter(pk__in=open_advice(member).values("pk")))
    shown, shown_goals = what_fits(advice, goals)
    charted = HEADLINES // 2 if progress else HEADLINES  # the goals take the place of one row of charts
    context = {
        "member": member,
        "standing": standings(coach, [member])[0],
        "trends": trends(member, kinds_shown(member=member, to=coach), 60)[:charted],
        "progress": progress,
        "goals": shown_goals,
        "more_goals": len(goals) - len(shown_goals),
        "advice": shown,
        "more_advice": len(advice) - len(shown),
    }
    return render(request, "coaching/caseload/report.html", context)
