from datetime import datetime
from typing import Any

from django import forms

from accounts.forms.fields import clock_field
from coaching.diary.habits import HABITS, Habit
from devices.metrics import TAG_LENGTH, TAG_PREFIX, is_tag, tag_name
from devices.own_measures import UnknownMeasure, is_own, own_measure, own_name


class TapForm(forms.Form):
    """One tap in the log. The browser adds the moment, and `time` places an entry on an earlier day."""

    spelling = ""  # of a tag that was typed, once the form is clean

    uid = forms.UUIDField()
    what = forms.CharField(max_length=len(TAG_PREFIX) + TAG_LENGTH)
    amount = forms.FloatField(required=False)
    unit = forms.CharField(required=False)
    at = forms.DateTimeField(required=False)
    day = forms.DateField(required=False)
    time = forms.TimeField(required=False)

    def clean_what(self) -> str:
        """A button's metric or else, in any words, a tag."""
        what: str = self.cleaned_data["what"]
        if what in HABITS:
            return what
        if is_own(what.casefold()):
            try:
                return own_measure(own_name(what)).name
            except UnknownMeasure as unknown:
                raise forms.ValidationError(str(unknown)) from None
        by_label = {habit.label.casefold(): name for name, habit in HABITS.items()}
        name = by_label.get(what.casefold()) or tag_name(what.removeprefix(TAG_PREFIX))
        if name == TAG_PREFIX:
            raise forms.ValidationError("Give the tag a name.")
        if is_tag(name) and what != name:
            self.spelling = " ".join(what.removeprefix(TAG_PREFIX).split())
        return name


class EntryForm(forms.Form):
    time = clock_field("Time")

    def __init__(self, data: Any, *, habit: Habit, at: datetime, amount: float) -> None:
        super().__init__(data, initial={"time": at.time(), "amount": f"{round(amount / habit.size, 2):.10g}"})
        if habit.unit:
            self.fields["amount"] = forms.FloatField(
                label=f"How much ({habit.unit})", min_value=habit.least, max_value=habit.most
            )
