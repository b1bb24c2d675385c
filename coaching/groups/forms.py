from typing import Any

from django import forms

from accounts.forms.fields import date_field
from coaching.advice.models import TEXT_LENGTH
from coaching.advice.selectors.library import target_of
from coaching.groups.models import GroupPost
from coaching.messages.models import MESSAGE_LENGTH
from devices.units import Units
from insights.telling.targets import contradiction


class PostForm(forms.ModelForm):  # type: ignore[type-arg]
    """The words and the date. A target and its days stay as they are in the library."""

    title = forms.CharField(max_length=200)
    text = forms.CharField(
        label="Why (optional)", required=False, max_length=TEXT_LENGTH, widget=forms.Textarea({"rows": 3})
    )
    action = forms.CharField(label="What to try", max_length=TEXT_LENGTH, widget=forms.Textarea({"rows": 2}))
    send_on = date_field(
        "On a date (optional)",
        required=False,
        help_text="It then goes at 9:00 their time, or once they are awake. Leave it empty to send now.",
    )

    class Meta:
        model = GroupPost
        fields = ["title", "text", "action", "send_on"]

    def __init__(self, data: Any, post: GroupPost) -> None:
        super().__init__(data, instance=post)
        if post.is_message:
            del self.fields["title"], self.fields["action"]
            self.fields["text"] = forms.CharField(
                label="Message", max_length=MESSAGE_LENGTH, widget=forms.Textarea({"rows": 5})
            )

    def clean_action(self) -> str:
        action: str = self.cleaned_data["action"]
        target = target_of(self.instance)
        if (
            target
            and target.adjustable
            and (other := contradiction(action, target.lever, target.value, Units()))
        ):
            raise forms.ValidationError(
                f"Your words say {other}, which is not the target. For another, use your library."
            )
        return action
