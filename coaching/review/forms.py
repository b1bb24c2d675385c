from typing import Any

from django import forms

from accounts.models import User
from coaching.advice.forms.sending import AdviceDraft, SendingForm
from coaching.advice.services.sending import When
from coaching.review.models import Review
from coaching.review.selectors.cards import Card
from coaching.review.selectors.drafts import drafted_advice
from coaching.review.services.decisions import approve, reject, snooze, undo
from devices.units import Units

_WORDS = ("version", "text", "action")
_NEEDS = {"approve": _WORDS, "schedule": _WORDS, "reject": ("reason",), "snooze": (), "undo": ()}
DECISIONS = list(_NEEDS)


def draft_of(card: Card) -> AdviceDraft:
    return AdviceDraft(drafted_advice(card), card.target)


class ReviewForm(SendingForm):
    """One decision on one finding, from the queue or the API. To schedule is to approve for a good hour."""

    decision = forms.ChoiceField(choices=[(name, name) for name in DECISIONS])
    version = forms.CharField(required=False)
    reason = forms.ChoiceField(choices=Review.Reason.choices, required=False)
    undoable = forms.BooleanField(required=False)

    def clean(self) -> None:
        self.require(*_NEEDS.get(self.cleaned_data.get("decision", ""), ()))

    def save(self, card: Card, coach: User, units: Units) -> Review | None:
        """`units` are those that the target is given in."""
        given: dict[str, Any] = self.cleaned_data
        match given["decision"]:
            case "reject":
                return reject(finding=card.finding, coach=coach, reason=given["reason"])
            case "snooze":
                return snooze(finding=card.finding, coach=coach)
            case "undo":
                undo(finding=card.finding, coach=coach)
                return None
            case "schedule":
                when = When.GOOD_HOUR
            case _:
                when = When.SOON if given["undoable"] else When.AT_ONCE
        sending = self.sending(when, draft_of(card), units)
        words = {name: given[name] for name in _WORDS}
        return approve(finding=card.finding, coach=coach, sending=sending, **words).review
