from typing import Any

from django import forms

from accounts.kinds import LABELS, Kind
from devices.models.measures import Asking, Measure
from devices.own_measures import NAME_LENGTH, OWN_PREFIX, OwnMeasure, own_name

YES_NO, SCALE, NUMBER = "yes_no", "scale", "number"
_NEEDS = {SCALE: ("low", "high"), NUMBER: ("low", "high", "unit")}
EVERY = [(0, "Not asked"), *Asking.Every.choices]


class MeasureForm(forms.Form):
    label = forms.CharField(label="Name", max_length=60, help_text="As members read it, such as Migraine.")
    role = forms.ChoiceField(label="It is", choices=Measure.Role.choices, widget=forms.RadioSelect)
    better = forms.TypedChoiceField(
        label="Which way is better", choices=Measure.Better.choices, coerce=int, widget=forms.RadioSelect
    )
    answer = forms.ChoiceField(
        label="The answer is",
        choices=[(YES_NO, "Yes or no"), (SCALE, "A scale or a score"), (NUMBER, "A number with a unit")],
        widget=forms.RadioSelect,
    )
    low = forms.FloatField(label="Lowest", required=False)
    high = forms.FloatField(label="Highest", required=False)
    unit = forms.CharField(max_length=20, required=False, help_text="Such as glasses or min.")
    kind = forms.TypedChoiceField(
        label="A coach sees it only while the member shares",
        choices=[(kind.value, words) for kind, words in LABELS.items()],
        coerce=int,
        initial=Kind.HABITS.value,
    )
    medicine = forms.BooleanField(
        label="It is a medicine, supplement or treatment",
        required=False,
        help_text="It is then recorded and charted, and never becomes advice. This cannot be undone.",
    )

    def __init__(self, data: Any, *, measure: Measure | None = None, in_use: bool = False) -> None:
        super().__init__(data)
        self._measure = measure
        if measure:
            self.initial = {name: getattr(measure, name) for name in self.fields if name != "answer"} | {
                "answer": YES_NO if measure.yes_no else NUMBER if measure.unit else SCALE,
                "low": f"{measure.low:.10g}",
                "high": f"{measure.high:.10g}",
            }
            self.fields["medicine"].disabled = measure.medicine
            for name in ("role", "better", "answer", "unit", "kind"):
                self.fields[name].disabled = in_use

    def clean(self) -> None:
        given = self.cleaned_data
        for name in _NEEDS.get(given.get("answer", ""), ()):
            if name not in self.errors and given[name] in (None, ""):
                self.add_error(name, "This is needed for that kind of answer.")

    def wanted(self) -> OwnMeasure:
        given = self.cleaned_data
        yes_no, name = given["answer"] == YES_NO, own_name(given["label"])[: len(OWN_PREFIX) + NAME_LENGTH]
        return OwnMeasure(
            name=self._measure.name if self._measure else name.rstrip("_"),
            label=" ".join(given["label"].split()),
            is_outcome=given["role"] == Measure.Role.OUTCOME,
            better=given["better"],
            yes_no=yes_no,
            low=0 if yes_no else given["low"],
            high=1 if yes_no else given["high"],
            unit=given["unit"] if given["answer"] == NUMBER else "",
            kind=Kind(given["kind"]),
            medicine=given["medicine"],
        )


class AskForm(forms.Form):
    every = forms.TypedChoiceField(label="How often", choices=EVERY, coerce=int)


class ValueForm(forms.Form):
    day = forms.DateField(label="Date")
    value = forms.FloatField(required=False)

    def clean(self) -> None:
        if "value" not in self.errors and self.cleaned_data["value"] is None and "remove" not in self.data:
            self.add_error("value", "Give a value.")
