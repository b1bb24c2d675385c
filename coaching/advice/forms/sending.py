"""What every form that sends a recommendation shares: the words, and a target in the member's units."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from accounts.refusal import Refused
from coaching.advice.models import TEXT_LENGTH
from coaching.advice.services.sending import NamesRuledOutTopic, Sending
from devices.metrics import Unit, metric
from devices.units import Units
from insights.catalogue.targets import Target
from insights.catalogue.topics import topic_of
from insights.telling.targets import aim


@dataclass(frozen=True)
class TargetInput:
    """A draft's target as its input shows it."""

    aim: str
    adjustable: bool
    symbol: str
    value: str
    low: str
    high: str

    @classmethod
    def of(cls, target: Target, units: Units) -> "TargetInput":
        factor, offset, symbol = units.scale(target.lever.habit)
        value, low, high = (
            f"{round(n * factor + offset, 1):g}" for n in (target.value, target.low, target.high)
        )
        if metric(target.lever.habit).unit is Unit.CLOCK:
            symbol = Unit.MINUTES.value
        adjustable = target.adjustable and target.low < target.high
        return cls(aim(target.lever, target.value, units), adjustable, symbol, value, low, high)


class SendingForm(forms.Form):
    text = forms.CharField(required=False, max_length=TEXT_LENGTH)
    action = forms.CharField(required=False, max_length=TEXT_LENGTH)
    target = forms.FloatField(required=False, error_messages={"invalid": "The target must be a number."})
    no_target = forms.BooleanField(required=False)
    words_checked = forms.BooleanField(required=False)

    @contextmanager
    def keeping_refusal(self) -> Iterator[None]:
        """A service's refusal becomes an error of the form, so that the coach's words are not lost."""
        try:
            yield
        except Refused as refusal:
            code = "ruled_out" if isinstance(refusal, NamesRuledOutTopic) else None
            self.add_error(None, forms.ValidationError(str(refusal), code))

    def objections(self) -> dict[str, Any]:
        """For the page: every error, and whether the coach may overrule it."""
        errors = [error for errors in self.errors.values() for error in errors]
        return {"errors": errors, "check_words": self.has_error(NON_FIELD_ERRORS, "ruled_out")}

    def require(self, *names: str) -> None:
        for name in names:
            if not self.cleaned_data.get(name) and name not in self.errors:
                self.add_error(name, f"The {name} cannot be empty.")

    def sending(self, when: str, draft: Target | None, drafted_action: str, units: Units) -> Sending:
        given: dict[str, Any] = self.cleaned_data
        if not draft or given["no_target"]:
            return Sending(when, measured=False, words_checked=given["words_checked"])
        if given["target"] not in (None, float(TargetInput.of(draft, units).value)):
            factor, offset, _ = units.scale(draft.lever.habit)
            target = round((given["target"] - offset) / factor, 2)
            return Sending(when, target, words_checked=given["words_checked"])
        # Words that have left the subject must not carry its target into the member's plan.
        on_topic = given["action"] == drafted_action or topic_of(draft.lever.habit).named_in(given["action"])
        return Sending(when, measured=on_topic, words_checked=given["words_checked"])
