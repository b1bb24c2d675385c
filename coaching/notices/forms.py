from typing import Any

from django import forms

from coaching.notices.models import NoticeChoices, PushSubscription


class QuietHoursForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = NoticeChoices
        fields = ["quiet_from", "quiet_until", "email_waits"]
        labels = {"quiet_from": "From", "quiet_until": "Until", "email_waits": "Hold emails too"}
        widgets = {name: forms.TimeInput({"type": "time"}, "%H:%M") for name in ("quiet_from", "quiet_until")}

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and (given["quiet_from"] is None) != (given["quiet_until"] is None):
            self.add_error("quiet_until", "Give both times, or neither.")


class SubscriptionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = PushSubscription
        fields = ["endpoint", "p256dh", "auth"]

    def validate_unique(self, *args: Any) -> None:
        """A browser may subscribe again."""
