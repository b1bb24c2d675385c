from django import forms
from django.core.validators import URLValidator


class CallForm(forms.Form):
    """Read it with the member's zone in force."""

    at = forms.DateTimeField(
        error_messages=dict.fromkeys(("required", "invalid"), "Give the call's date and time.")
    )
    link = forms.CharField(
        required=False,
        max_length=500,
        validators=[URLValidator(["https"], message="The link must be a whole address, from https://")],
    )
