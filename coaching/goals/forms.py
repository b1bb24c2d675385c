from datetime import date, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from accounts.forms.fields import NameField, date_field
from accounts.models import Member
from coaching.goals.levels import bound_text, is_weekly
from coaching.goals.models import Goal
from devices.clocks import clock_of, minutes_of
from devices.metrics import DISTANCES, Unit, metric
from devices.reading.lengths import minutes_in
from devices.selectors import units_of
from devices.units import Units, duration_text
from insights.catalogue.measurements import MEASUREMENTS
from insights.methods.weight import WEIGHT

GOAL_LENGTH = 200
FURTHEST = timedelta(days=5 * 365)
_WEEK_START = "the week before the goal, or the first week recorded"
_TREND_START = "the trend on the day that the goal is set, or the first weighing after it"


class GoalForm(forms.Form):
    text = NameField(max_length=GOAL_LENGTH)


class LevelField(forms.Field):
    """Typed as the member would say it, and cleaned to a day's level in the stored unit."""

    def __init__(self, name: str, units: Units, *, label: str, **options: Any) -> None:
        self.metric, self.days = metric(name), 7 if is_weekly(name) else 1
        self.factor, self.offset, symbol = units.scale(name)
        widget: forms.Widget = forms.NumberInput({"step": "any"})
        match self.metric.unit:
            case Unit.CLOCK:
                symbol, widget = "", forms.TimeInput({"type": "time"}, "%H:%M")
            case Unit.MINUTES:
                symbol, widget = "h and min", forms.TextInput()
            case Unit.YES_NO:
                symbol = "days"
            case Unit.SCALE:
                symbol = f"{self.metric.low:g} to {self.metric.high:g}"
        symbol += " a week" if is_weekly(name) else ""
        super().__init__(label=f"{label} ({symbol})" if symbol else label, widget=widget, **options)

    def typed(self, level: float | None) -> time | str | None:
        if level is None:
            return None
        if self.metric.unit is Unit.CLOCK:
            return clock_of(level)
        if self.metric.unit is Unit.MINUTES:
            return duration_text(level * self.days)
        return f"{round(level * self.days * self.factor + self.offset, 2):.10g}"

    def to_python(self, value: Any) -> float | None:
        if not (text := str(value or "").strip()):
            return None
        if self.metric.unit is Unit.CLOCK:
            return minutes_of(forms.TimeField().clean(text))
        if self.metric.unit is not Unit.MINUTES:
            amount = forms.FloatField().clean(text)
        elif (amount := 0 if text == "0" else minutes_in(text)) is None:
            raise forms.ValidationError("Say whether it is hours or minutes, as in 7 h 30 min or 20 min.")
        level = float(amount - self.offset) / self.factor / self.days
        if not self.metric.allows(level):
            raise forms.ValidationError(f"That is not a possible level for “{self.metric.label}”.")
        return level


class NumberForm(forms.Form):
    def __init__(self, data: Any, *, member: Member, name: str, goal: Goal | None) -> None:
        super().__init__(data, label_suffix="")
        units, self.today, self.goal = units_of(member), timezone.localdate(timezone=member.zone), goal
        target = LevelField(name, units, label="Target")
        start = LevelField(
            name,
            units,
            label="Starting level",
            required=False,
            help_text=f"Leave it empty, and Cairn takes {_TREND_START if name == WEIGHT else _WEEK_START}.",
        )
        bounds = [(str(more), bound_text(name, more).capitalize()) for more in (True, False)]
        self.fields = {
            "text": NameField(label="In words, if you like", max_length=GOAL_LENGTH, required=False),
            "at_least": forms.TypedChoiceField(
                label="The aim is", choices=bounds, coerce="True".__eq__, widget=forms.RadioSelect
            ),
            "target": target,
            "start": start,
            "due": date_field("By when, if there is a date", required=False),
        }
        if own := metric(name).own:
            self.initial["at_least"] = own.better > 0
        elif name in DISTANCES:
            self.initial["at_least"] = True
            target.help_text = "Only workouts recorded as this sport count, and spreadsheets."
        elif name in MEASUREMENTS and MEASUREMENTS[name].better:
            self.initial["at_least"] = MEASUREMENTS[name].better > 0
        if goal:
            self.initial.update({"text": goal.text, "due": goal.due})
        if goal and goal.metric == name:
            levels = {"target": target.typed(goal.target), "start": start.typed(goal.start)}
            self.initial.update({"at_least": goal.at_least, **levels})

    def clean_due(self) -> date | None:
        due: date | None = self.cleaned_data["due"]
        if due and due != self.initial.get("due") and not self.today < due <= self.today + FURTHEST:
            raise forms.ValidationError("Choose a date after today, and within five years.")
        return due
