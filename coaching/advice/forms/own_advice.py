from functools import cached_property
from typing import Any

from django import forms

from accounts.models import Member, User
from accounts.refusal import Refused
from coaching.advice.forms.sending import AdviceDraft, SendingForm
from coaching.advice.models import TICK, Recommendation
from coaching.advice.selectors.own_targets import daily_tick, habits_to_aim_at, safe_range
from coaching.advice.services.sending import Sending, When, write_own
from devices.metrics import TAG_LENGTH
from devices.selectors import units_of
from insights.catalogue.guidelines import Guideline
from insights.catalogue.targets import Target


class OwnAdviceForm(SendingForm):
    title = forms.CharField(required=False, max_length=200)
    habit = forms.CharField(required=False)  # a lever's key, or TICK
    tick = forms.CharField(required=False, max_length=TAG_LENGTH)
    decision = forms.CharField(required=False)

    def __init__(self, data: Any, member: Member, coach: User, guideline: Guideline | None) -> None:
        super().__init__(data)
        self.member, self.coach, self.guideline = member, coach, guideline
        self.levers = {lever.key: lever for lever in habits_to_aim_at(member, coach)}

    def clean(self) -> None:
        self.require("title", "action")

    @cached_property
    def draft(self) -> AdviceDraft:
        """A guideline's own target, or else the habit that the coach has chosen."""
        start, habit = self.guideline, self.data.get("habit", "")
        advice = Recommendation(member=self.member)
        if start:
            advice.guideline, advice.topic, advice.action = start.key, start.topic, start.action
        if start and start.target:
            return AdviceDraft(advice, start.target)
        if habit in self.levers:
            return AdviceDraft(advice, safe_range(self.levers[habit]), needs_value=True)
        return AdviceDraft(advice, None)

    def target_for(self, draft: AdviceDraft, sending: Sending) -> Target | None:
        habit = self.data.get("habit", "")
        if habit == TICK:
            return daily_tick(self.cleaned_data.get("tick", ""))
        if habit and not draft.target:
            raise Refused("Choose a habit from the list.")
        return super().target_for(draft, sending)

    def save(self) -> Recommendation:
        when = When.GOOD_HOUR if self.cleaned_data["decision"] == "schedule" else When.SOON
        sending = self.sending(when, self.draft, units_of(self.member))
        return write_own(
            member=self.member,
            coach=self.coach,
            guideline=self.guideline,
            target=self.target_for(self.draft, sending),
            sending=sending,
            **{name: self.cleaned_data[name] for name in ("title", "text", "action")},
        )
