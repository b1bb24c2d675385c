from django import forms

from coaching.messages.models import MESSAGE_LENGTH, ReplyHours
from coaching.worries.models import UrgentHelp


class MessageForm(forms.Form):
    text = forms.CharField(max_length=MESSAGE_LENGTH, error_messages={"required": "Write something first."})


class LastSeenForm(forms.Form):
    """The last message that was on the page."""

    seen = forms.IntegerField(min_value=0, max_value=2**63 - 1)


class ReplyHoursForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = ReplyHours
        fields = ["text"]
        labels = {"text": "When you reply"}
        help_texts = {"text": "Your members see this. For example: Weekdays, 9:00 to 17:00 London time"}


class UrgentHelpForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = UrgentHelp
        fields = ["text"]
        labels = {"text": "Where to get urgent help"}
        help_texts = {"text": "Give the emergency number, an out-of-hours doctor and a crisis line."}
        widgets = {"text": forms.Textarea({"rows": 6})}
