"""The review queue, and one finding with all its evidence."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.access import as_coach, log_access
from accounts.models import User
from accounts.reads import read
from coaching.advice.selectors.cautions import OpenAdvice
from coaching.advice.selectors.sent import faded, sent_by_coaches
from coaching.advice.selectors.state import with_state
from coaching.advice.services.sending import UNDO_WINDOW
from coaching.advice.views.preview import preview
from coaching.review.forms import ReviewForm, draft_of
from coaching.review.models import Review
from coaching.review.selectors.cards import Card, cards
from coaching.review.selectors.queue import caseload_findings, in_review_order
from coaching.review.selectors.triage import (
    PER_WEEK,
    QueueState,
    TriagedFinding,
    reviews_in_effect,
    triage_one,
)
from coaching.review.views.batches import next_batch
from devices.selectors import units_of
from insights.selectors import acceptance, open_finding

FADED_SHOWN = 20
_EDITS = ("text", "action", "target", "no_target", "topic", "days_stated")


def queue(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    entries = caseload_findings(coach)
    waiting = in_review_order(entries)
    batch = next_batch(request, [entry.pk for entry in waiting])
    shown, weakened = cards(batch.ids), [] if batch.is_added else _faded(coach)
    members = [*(card.finding.member for card in shown), *(advice.member for advice in weakened)]
    log_access(viewer=coach, members=members, what="findings")
    context = {
        "rows": _rows(coach, shown, entries),
        "waiting": len(waiting),
        "batch": batch,
        "card_template": "coaching/review/card.html",
        "later": sum(entry.state == QueueState.LATER for entry in entries),
        "per_week": PER_WEEK,
        "faded": weakened,
        "accepted": acceptance(),
    }
    return render(request, f"coaching/review/{'batch' if batch.is_added else 'queue'}.html", context)


@read
def _faded(coach: User) -> QuerySet[Any]:
    return faded(coach).defer("chart", "basis")[:FADED_SHOWN]


def finding(request: HttpRequest, pk: int) -> HttpResponse:
    """The evidence in full, and where a decision is posted."""
    coach = as_coach(request)
    if not (open_finding(coach, pk) and (shown := cards([pk]))):
        raise Http404
    member = shown[0].finding.member
    log_access(viewer=coach, members=[member], what="findings")
    (card,), form = shown, ReviewForm(request.POST or None)
    if "preview" in request.GET:
        return preview(request, form, draft_of(card))
    if form.is_valid():
        with form.keeping_refusal():
            form.save(card, coach, units_of(member))
    entries = triage_one(coach, member)
    (row,) = _rows(coach, shown, entries)
    sent = next(iter(with_state(sent_by_coaches(coach).filter(review__finding=pk))), None)
    row |= {
        **form.objections(),
        "review": reviews_in_effect().filter(finding=pk).exclude(until__lte=timezone.now()).first(),
        "sent": sent,
        "sent_soon": sent and sent.pending and sent.released_at <= timezone.now() + UNDO_WINDOW,
        "undo_seconds": UNDO_WINDOW.seconds,
        "typed": _typed(form, card),
        "stated": (form if "action" in form.data else ReviewForm()).stated(draft_of(card)),
    }
    if "HX-Request" in request.headers:
        # The member's other cards hear of it, and bring their warnings up to date.
        response = render(request, "coaching/review/card.html", {"row": row})
        if form.is_valid() and form.cleaned_data["decision"] not in ("reject", "snooze"):
            response["HX-Trigger"] = f"advised-{member.pk}"
        return response
    same = [entry.pk for entry in entries if entry.gist == card.gist and entry.pk != pk]
    return render(request, "coaching/review/finding.html", {"row": row, "same": cards(same)})


def _rows(coach: User, shown: list[Card], entries: list[TriagedFinding]) -> list[dict[str, Any]]:
    advice = OpenAdvice(coach, {card.finding.member for card in shown})
    alike = Counter((entry.member_id, entry.gist) for entry in entries)
    states = {entry.pk: entry.state for entry in entries}
    return [
        {
            "card": card,
            "typed": {"text": card.text.sentence, "action": card.text.action},
            "stated": ReviewForm().stated(draft_of(card)),
            "cautions": advice.cautions(card.finding.member, card.gist.topic, card.finding.family),
            "alike": alike[card.finding.member_id, card.gist] - 1,
            "ruled_out": states.get(card.finding.pk) == QueueState.RULED_OUT,
            "reasons": Review.Reason.choices,
        }
        for card in shown
    ]


def _typed(form: ReviewForm, card: Card) -> dict[str, Any]:
    """A coach's edits outlive a refusal and an undo. The sentence gives way to one with newer numbers."""
    typed = {name: form.data[name] for name in _EDITS if name in form.data}
    if not card.is_as_read(form.data.get("version", "")):
        typed.pop("text", None)
    return {"text": card.text.sentence, "action": card.text.action} | typed
