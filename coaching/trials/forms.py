from collections.abc import Mapping
from typing import Any

from django import forms

from accounts.forms.fields import date_field
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from coaching.goals.selectors import first_recorded, goal_subjects
from coaching.trials.models import Pause
from coaching.trials.selectors.proposals import ExperimentDesign, design, offered
from devices.metrics import metric
from devices.selectors import units_of
from insights.catalogue.levers import Lever
from insights.telling.trials import length_words


class Proposal:
    """The one form for an experiment, as far as it has been filled in. Each choice narrows the next."""

    def __init__(self, member: Member, coach: User, given: Mapping[str, Any]) -> None:
        self._units, on_offer = units_of(member), offered(member, coach)
        self.levers = list(on_offer)
        self.lever = next((lever for lever in on_offer if lever.key == given.get("lever")), None)
        names = on_offer[self.lever] if self.lever else []
        self.outcomes = [metric(name) for name in names]
        self.outcome = given.get("outcome", "")
        if self.outcome not in names:
            self.outcome = _likeliest(member, coach, self.lever, names) if self.lever else ""
        self.design: ExperimentDesign | None = None
        self.problem = ""
        if self.lever:
            try:
                self.design = design(member, coach, self.lever, self.outcome)
            except Refused as refusal:
                self.problem = str(refusal)

    @property
    def lengths(self) -> list[tuple[int, str, str]]:
        """(days, in words, the smallest effect that it could detect)."""
        sizes = self.design.detectable if self.design else {}
        return [
            (days, length_words(days), self._units.difference(self.outcome, size))
            for days, size in sizes.items()
        ]


def _likeliest(member: Member, coach: User, lever: Lever, names: list[str]) -> str:
    """What they came for, or else what the habit most often moves, as long as they record it."""
    kinds = kinds_shown(member=member, to=coach)
    ranked = [name for name in (*goal_subjects(member, kinds), *lever.likeliest, *names) if name in names]
    return first_recorded(member, kinds, ranked)


class PauseForm(forms.Form):
    reason = forms.ChoiceField(choices=Pause.Reason.choices, label="What is it?")
    first = date_field("First day")
    last = date_field("Last day, if you know it", required=False)
