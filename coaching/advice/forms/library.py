"""An entry of a coach's library, and the same entry as the start of advice for one member."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.dates import WEEKDAYS_ABBR

from accounts.forms.refusals import refusal_as_error
from coaching.advice.forms.sending import TargetInput
from coaching.advice.models import TEXT_LENGTH, TICK, SavedAdvice
from coaching.advice.selectors.library import habits_for_anyone
from coaching.advice.selectors.own_targets import daily_tick, safe_range
from devices.units import Units
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.targets import Target
from insights.catalogue.topics import TOPICS
from insights.telling.targets import contradiction


def _habits() -> list[tuple[str, str]]:
    choices = [("", "Nothing: only my words"), (TICK, "A daily “did it” tick")]
    for lever in habits_for_anyone():
        shown = TargetInput.of(safe_range(lever), Units())
        span = f" ({shown.low} to {shown.high} {shown.symbol})" if shown.adjustable else ""
        choices.append((lever.key, f"{lever.change}{span}"))
    return choices


class SavedAdviceForm(forms.ModelForm):  # type: ignore[type-arg]
    text = forms.CharField(
        label="Why (optional)", required=False, max_length=TEXT_LENGTH, widget=forms.Textarea({"rows": 2})
    )
    action = forms.CharField(label="What to try", max_length=TEXT_LENGTH, widget=forms.Textarea({"rows": 2}))
    habit = forms.ChoiceField(label="What Cairn follows", required=False, choices=_habits)
    target = forms.FloatField(required=False, help_text="Only if Cairn follows a habit, in its unit.")
    tick = forms.CharField(
        label="What they tick", required=False, max_length=40, help_text="Only for a daily “did it” tick."
    )
    topic = forms.ChoiceField(
        required=False,
        choices=[("", "That of the habit, or none"), *((key, each.label) for key, each in TOPICS.items())],
        help_text="A member who is never to be advised on this topic does not get it.",
    )
    weekdays = forms.TypedMultipleChoiceField(
        label="Days",
        coerce=int,
        choices=WEEKDAYS_ABBR,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one day."},
    )

    class Meta:
        model = SavedAdvice
        fields = SavedAdvice.ADVICE_FIELDS

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        habit, value = given.get("habit"), given.get("target")
        if habit == TICK:
            with refusal_as_error(self, "tick"):
                daily_tick(given.get("tick", ""))
        elif given.get("tick"):
            self.add_error("tick", "Choose the daily tick above, or leave this empty.")
        span = safe_range(LEVERS_BY_KEY[habit]) if habit and habit != TICK else None
        if span and (shown := TargetInput.of(span, Units())).adjustable:
            if value is None or not span.low <= value <= span.high:
                self.add_error("target", f"Give a target from {shown.low} to {shown.high} {shown.symbol}.")
            elif other := contradiction(given.get("action", ""), span.lever, value, Units()):
                self.add_error("target", f"Your words say {other}. Make the two agree.")
        elif value is not None:
            self.add_error("target", "This takes no target. Choose a habit with a range, or leave it empty.")
        return given


def as_typed(saved: SavedAdvice, units: Units) -> QueryDict:
    """What the form for one member would hold, had the coach typed this entry into it."""
    data = QueryDict(mutable=True)
    data.update(
        {name: getattr(saved, name) for name in ("title", "text", "action", "topic", "habit", "tick")}
    )
    data["days_stated"] = "on"
    data.setlist("weekdays", [str(day) for day in saved.weekdays])
    if saved.target is not None:
        lever = LEVERS_BY_KEY[saved.habit]
        data["target"] = TargetInput.of(Target(lever, saved.target, saved.target, saved.target), units).value
    return data
