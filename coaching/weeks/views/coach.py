"""The weekly reviews that wait for a coach, and those of one member."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.access import as_coach, log_access, open_coached, open_row
from accounts.models import User
from accounts.refusal import Refused
from accounts.selectors import beyond_consent
from coaching.advice.selectors.cautions import OpenAdvice
from coaching.advice.services.sending import UNDO_WINDOW, When, WordsInDoubt
from coaching.review.views.batches import next_batch
from coaching.weeks import services
from coaching.weeks.drafting import draft_of
from coaching.weeks.forms import DecisionForm
from coaching.weeks.models import WeeklyReview
from coaching.weeks.selectors import last_sent_week, waiting_week_ids, waiting_weeks, weeks_for
from insights.selectors import acceptance

WEEKS_SHOWN = 26


def weeks(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    batch = next_batch(request, waiting := waiting_week_ids(coach))
    shown = list(waiting_weeks(coach).filter(pk__in=batch.ids))
    log_access(viewer=coach, members=[review.member for review in shown], what="weekly reviews")
    context = {
        "rows": _rows(coach, shown),
        "waiting": len(waiting),
        "batch": batch,
        "card_template": "coaching/weeks/card.html",
        "accepted": acceptance(),
    }
    return render(request, f"coaching/{'review/batch' if batch.is_added else 'weeks/queue'}.html", context)


def member_weeks(request: HttpRequest, member_id: int) -> HttpResponse:
    coach, member = as_coach(request), open_coached(request, member_id, "weekly reviews")
    shown = list(weeks_for(coach).filter(member=member)[:WEEKS_SHOWN])
    withheld = beyond_consent(member.weekly_reviews.all()).exists()
    context = {"member": member, "rows": _rows(coach, shown), "withheld": withheld}
    return render(request, "coaching/weeks/member.html", context)


def week(request: HttpRequest, pk: int) -> HttpResponse:
    """One card, and where a decision is posted."""
    coach = as_coach(request)
    review = open_row(request, weeks_for(coach), pk, "weekly reviews")
    form, refusal = DecisionForm(request.POST or None), None
    if form.is_valid():
        try:
            _decide(review, coach, form.cleaned_data)
        except Refused as refused:
            refusal = refused
        review = weeks_for(coach).filter(pk=pk).first() or review
    (row,) = _rows(coach, [review])
    row["errors"] = [refusal] if refusal else [error for errors in form.errors.values() for error in errors]
    row["check_words"] = isinstance(refusal, WordsInDoubt)
    typed = {name: request.POST[name] for name in ("text", "action") if name in request.POST}
    if review.is_draft and typed and request.POST.get("version") != row["version"]:
        row["outdated"] = typed.values()  # the new figures take the box, and nothing that was typed is lost
    else:
        row |= typed | ({"version": request.POST.get("version", "")} if not review.is_draft else {})
    page = "card" if "HX-Request" in request.headers else "member"
    return render(
        request, f"coaching/weeks/{page}.html", {"member": review.member, "row": row, "rows": [row]}
    )


def _decide(review: WeeklyReview, coach: User, given: dict[str, Any]) -> None:
    match given.pop("decision"):
        case "skip":
            services.skip_week(review=review, coach=coach)
        case "undo":
            services.undo_week(review=review, coach=coach)
        case "withdraw":
            services.withdraw_week(review=review, coach=coach)
        case decision:
            when = When.GOOD_HOUR if decision == "schedule" else When.SOON
            services.send_week(review=review, coach=coach, when=when, **given)


def _rows(coach: User, reviews: list[WeeklyReview]) -> list[dict[str, Any]]:
    advice, rows = OpenAdvice(coach, {review.member for review in reviews}), []
    for review in reviews:
        row: dict[str, Any] = {"review": review, "undo_seconds": UNDO_WINDOW.seconds}
        if review.is_draft:
            draft, member = draft_of(review), review.member
            row |= {"text": draft.text, "action": draft.action, "version": draft.version}
            row["cautions"] = [*draft.cautions, *advice.cautions(member)]
            row["earlier"] = last_sent_week.first(coach, member)
        elif review.released_at and review.pending:
            row["sent_soon"] = review.released_at <= timezone.now() + UNDO_WINDOW
        rows.append(row)
    return rows
