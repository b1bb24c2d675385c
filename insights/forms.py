"""A lead's changes to one entry of the catalogue."""

from typing import Any

from django import forms

from devices.metrics import metric
from insights.catalogue.choices import SHIPPED, Choice, Choices
from insights.catalogue.entries import OWN_TAGS
from insights.catalogue.families import Family
from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import Lever
from insights.telling.insights import LONGEST_WORDING, check_wording


class CatalogueEntryForm(forms.Form):
    enabled = forms.BooleanField(required=False, label="Cairn may say this")

    def decided(self) -> dict[str, Choice]:
        raise NotImplementedError


def _words(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=LONGEST_WORDING,
        widget=forms.Textarea({"rows": 3}),
        help_text="Empty it to go back to the shipped words.",
    )


def _own(text: str, shipped: str) -> str:
    """Words left as they were shipped are not stored, so that they follow later releases."""
    return "" if text == shipped else text


class FamilyForm(CatalogueEntryForm):
    wording = _words("Sentence")
    action = _words("Suggested action")
    tolerance = forms.FloatField(
        min_value=0.25,
        max_value=10,
        help_text="A multiple of the shipped one. At 2, a difference must be twice as big.",
    )

    def __init__(self, data: Any, *, family: Family, choices: Choices) -> None:
        choice = choices.get(family.key, SHIPPED)
        words = {"wording": choice.wording or family.wording, "action": choice.action or family.action}
        super().__init__(data, initial=vars(choice) | words)
        self._family = family
        if not family.action:
            del self.fields["action"]

    def clean(self) -> None:
        for name in ("wording", "action"):
            try:
                check_wording(self._family, self.cleaned_data.get(name, ""))
            except ValueError as error:
                self.add_error(name, str(error))

    def decided(self) -> dict[str, Choice]:
        family, given = self._family, self.cleaned_data
        wording, action = _own(given["wording"], family.wording), _own(given.get("action", ""), family.action)
        return {family.key: Choice(given["enabled"], wording, action, given["tolerance"])}


class LeverForm(CatalogueEntryForm):
    action = _words("Suggested action")
    outcomes = forms.MultipleChoiceField(
        label="Tested against", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, *, lever: Lever, choices: Choices) -> None:
        choice = choices.get(lever.key, SHIPPED)
        self._lever = lever
        self._pairs = {Hypothesis(lever, outcome).key: metric(outcome).label for outcome in lever.outcomes}
        tested = [key for key in self._pairs if choices.get(key, SHIPPED).enabled]
        initial = {"enabled": choice.enabled, "action": choice.action or lever.action, "outcomes": tested}
        super().__init__(data, initial=initial)
        self.fields["outcomes"].choices = self._pairs.items()  # type: ignore[attr-defined]

    def clean_action(self) -> str:
        action: str = self.cleaned_data["action"]
        plain = action.replace("{target}", "") if "{target}" in self._lever.action else action
        if "{" in plain or "}" in plain:
            raise forms.ValidationError("Use only the placeholder that the shipped action has.")
        return action

    def decided(self) -> dict[str, Choice]:
        lever, given = self._lever, self.cleaned_data
        pairs = {key: Choice(enabled=key in given["outcomes"]) for key in self._pairs}
        return pairs | {lever.key: Choice(given["enabled"], action=_own(given["action"], lever.action))}


class OwnTagsForm(CatalogueEntryForm):
    def __init__(self, data: Any, *, choices: Choices) -> None:
        super().__init__(data, initial=vars(choices.get(OWN_TAGS, SHIPPED)))

    def decided(self) -> dict[str, Choice]:
        return {OWN_TAGS: Choice(self.cleaned_data["enabled"])}
