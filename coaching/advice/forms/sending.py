"""What every form that sends a recommendation shares: the words, and a topic, target and days as fields."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.utils import timezone
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR

from accounts.refusal import Refused
from coaching.advice.models import EVERY_DAY, TEXT_LENGTH, Recommendation
from coaching.advice.selectors.plan_preview import own_preview, plan_preview
from coaching.advice.selectors.restrictions import closed_topics
from coaching.advice.selectors.wording import doubts_about, hints_about
from coaching.advice.services.sending import AS_DRAFTED, Sending, When, WordsInDoubt, apply_choices
from devices.metrics import Unit, metric
from devices.selectors import units_of
from devices.units import Units, clock_text
from insights.catalogue.targets import Target
from insights.catalogue.topics import TOPICS, topic_of
from insights.methods.time_in_bed import evening_minutes
from insights.telling.targets import aim

EXAMPLE_BEDTIME = time(23)


@dataclass(frozen=True)
class AdviceDraft:
    """What a form starts from."""

    advice: Recommendation  # not saved
    target: Target | None
    needs_value: bool = False  # the target is only a safe range


@dataclass(frozen=True)
class TargetInput:
    """A draft's target as its input shows it."""

    aim: str
    adjustable: bool
    symbol: str
    value: str
    low: str
    high: str
    type: str  # of the input

    @classmethod
    def of(cls, target: Target, units: Units) -> "TargetInput":
        factor, offset, symbol = units.scale(target.lever.habit)
        value, low, high = (
            f"{round(n * factor + offset, 1):g}" for n in (target.value, target.low, target.high)
        )
        if metric(target.lever.habit).unit is Unit.CLOCK:
            symbol = Unit.MINUTES.value
        adjustable = target.adjustable and target.low < target.high
        if target.lever.is_a_time:
            symbol, (value, low, high) = "", map(clock_text, (target.value, target.low, target.high))
        kind = "time" if target.lever.is_a_time else "number"
        return cls(aim(target.lever, target.value, units), adjustable, symbol, value, low, high, kind)


class TargetField(forms.FloatField):
    """A number, or a time of day, which is kept as a bedtime's target is: in minutes from noon to noon."""

    def to_python(self, value: Any) -> Any:
        if time := re.fullmatch(r"([01]\d|2[0-3]):([0-5]\d)", str(value)):
            return evening_minutes(60 * int(time[1]) + int(time[2]))
        return super().to_python(value)


class SendingForm(forms.Form):
    text = forms.CharField(required=False, max_length=TEXT_LENGTH)
    action = forms.CharField(required=False, max_length=TEXT_LENGTH)
    target = TargetField(required=False, error_messages={"invalid": "The target must be a number."})
    no_target = forms.BooleanField(required=False)
    topic = forms.CharField(required=False)
    weekdays = forms.TypedMultipleChoiceField(required=False, coerce=int, choices=WEEKDAYS)
    days_stated = forms.BooleanField(required=False)  # since a page with no box ticked sends no `weekdays`
    words_checked = forms.BooleanField(required=False)

    @contextmanager
    def keeping_refusal(self) -> Iterator[None]:
        """A service's refusal becomes an error of the form, so that the coach's words are not lost."""
        try:
            yield
        except Refused as refusal:
            code = "in_doubt" if isinstance(refusal, WordsInDoubt) else None
            self.add_error(None, forms.ValidationError(str(refusal), code))

    def objections(self) -> dict[str, Any]:
        """For the page: every error, and whether the coach may overrule it."""
        errors = [error for errors in self.errors.values() for error in errors]
        return {"errors": errors, "check_words": self.has_error(NON_FIELD_ERRORS, "in_doubt")}

    def require(self, *names: str) -> None:
        for name in names:
            if not self.cleaned_data.get(name) and name not in self.errors:
                self.add_error(name, f"The {name} cannot be empty.")

    def sending(self, when: str, draft: AdviceDraft, units: Units) -> Sending:
        """What is not stated stays as drafted."""
        given: dict[str, Any] = self.cleaned_data
        if given["topic"] not in ("", draft.advice.topic, *TOPICS):
            raise Refused("Choose a topic from the list.")
        if not given["weekdays"] and (given["days_stated"] or "weekdays" in self.data):
            raise Refused("Choose at least one day.")
        return Sending(
            when,
            target=self._stated_target(draft, units),
            measured=not given["no_target"],
            words_checked=given["words_checked"],
            topic=given["topic"] if "topic" in self.data else None,
            weekdays=tuple(given["weekdays"]) or None,
        )

    def target_for(self, draft: AdviceDraft, sending: Sending) -> Target | None:
        """A range has no drafted figure for the words to follow, so they are left as they were written."""
        if draft.target and draft.needs_value and sending.target is not None:
            return replace(draft.target, value=sending.target)
        return draft.target

    def preview(self, draft: AdviceDraft) -> dict[str, Any]:
        """What sending this would do, by the same steps that send it."""
        advice, member = copy(draft.advice), draft.advice.member
        faults = [error for name in ("target", "weekdays") for error in self.errors.get(name, ())]
        if faults:
            return {"warnings": faults}
        action = self.cleaned_data.get("action", "")
        try:
            sending = self.sending(When.SOON, draft, units_of(member))
            advice.action, advice.text = action, self.cleaned_data.get("text", "")
            apply_choices(advice, self.target_for(draft, sending), sending)
        except Refused as refusal:
            return {"warnings": [str(refusal)]}
        return {
            "plan": own_preview(advice),
            "new_words": advice.action if advice.action != action else "",
            "warnings": doubts_about(advice, closed_topics(member))
            + hints_about(advice, draft.advice.action),
        }

    def stated(self, draft: AdviceDraft) -> dict[str, Any]:
        """For `stated.html`: the fields as typed, or else as drafted."""
        advice, data = draft.advice, self.data
        days = self["weekdays"].value() if "days_stated" in data else [str(day) for day in advice.weekdays]
        target = draft.target and TargetInput.of(draft.target, units_of(advice.member))
        topics = [*TOPICS.values(), *([topic_of(advice.topic)] if advice.topic else [])]
        return {
            "target": target,
            "needs_value": draft.needs_value,
            "value": data.get("target", "" if draft.needs_value or not target else target.value),
            "no_target": self["no_target"].value(),
            "topics": {each.key: advice.member.tag_spellings.get(each.key, each.label) for each in topics},
            "topic": data.get("topic", advice.topic),
            "days": [(day, WEEKDAYS_ABBR[day], str(day) in days) for day in EVERY_DAY],
            "preview": self.preview(draft) if self.is_bound else _first_preview(draft),
        }

    def _stated_target(self, draft: AdviceDraft, units: Units) -> float | None:
        """In the habit's stored unit. None keeps the draft's."""
        value: float | None = self.cleaned_data["target"]
        if not draft.target or self.cleaned_data["no_target"]:
            return None
        shown = TargetInput.of(draft.target, units)
        if draft.needs_value and not shown.adjustable:
            return None
        if draft.needs_value and value is None:
            raise Refused(f"Give a target from {shown.low} to {shown.high} {shown.symbol}".strip() + ".")
        if value is None or (value == TargetField().to_python(shown.value) and not draft.needs_value):
            return None
        factor, offset, _ = units.scale(draft.target.lever.habit)
        return round((value - offset) / factor, 2)


def _first_preview(draft: AdviceDraft) -> dict[str, Any]:
    """It makes no query, since a queue has many. The page asks for the member's own times once it is seen."""
    advice = copy(draft.advice)
    apply_choices(advice, draft.target, AS_DRAFTED)
    bed = datetime.combine(timezone.localdate(), EXAMPLE_BEDTIME, advice.member.zone)
    return {"plan": plan_preview(advice, bed)}
