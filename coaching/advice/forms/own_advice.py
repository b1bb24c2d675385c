from django import forms

from accounts.models import Member, User
from coaching.advice.forms.sending import SendingForm
from coaching.advice.models import Recommendation
from coaching.advice.services.sending import When, write_own
from devices.selectors import units_of
from insights.catalogue.guidelines import Guideline
from insights.catalogue.topics import TOPICS


class OwnAdviceForm(SendingForm):
    title = forms.CharField(required=False, max_length=200)
    topic = forms.ChoiceField(required=False, choices=[(key, topic.label) for key, topic in TOPICS.items()])
    decision = forms.CharField(required=False)

    def clean(self) -> None:
        self.require("title", "action")

    def save(self, member: Member, coach: User, guideline: Guideline | None) -> Recommendation:
        when = When.GOOD_HOUR if self.cleaned_data["decision"] == "schedule" else When.SOON
        draft, action = (guideline.target, guideline.action) if guideline else (None, "")
        return write_own(
            member=member,
            coach=coach,
            guideline=guideline,
            sending=self.sending(when, draft, action, units_of(member)),
            **{name: self.cleaned_data[name] for name in ("title", "text", "action", "topic")},
        )
