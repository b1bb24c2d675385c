from typing import Any

from django import forms

from coaching.plan.models import PlanChoices
from devices.selectors import units_of
from insights.catalogue.priorities import LEVELS, PRIORITIES
from insights.catalogue.topics import topic_of


class PlanChoicesForm(forms.Form):
    def __init__(self, data: Any, *, choices: PlanChoices, topics: set[str]) -> None:
        initial = dict.fromkeys(PRIORITIES, "normal") | choices.priorities | {"left_out": choices.left_out}
        super().__init__(data, initial=initial)
        self._choices = choices
        for key, (label, _) in PRIORITIES.items():
            self.fields[key] = forms.ChoiceField(
                label=label, choices=[(k, name) for k, (name, _) in LEVELS.items()]
            )
        if offered := sorted(topics | set(choices.left_out)):
            self.fields["left_out"] = forms.MultipleChoiceField(
                label="Leave out of my plan",
                choices=[
                    (topic, units_of(choices.member).spelled(topic_of(topic).label)) for topic in offered
                ],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def save(self) -> None:
        self._choices.priorities = {key: self.cleaned_data[key] for key in PRIORITIES}
        self._choices.left_out = self.cleaned_data.get("left_out", [])
        self._choices.save()
