from django import forms

from accounts.forms.fields import clock_field


class ScheduleForm(forms.Form):
    bedtime = clock_field("To bed no earlier than")
    rise_time = clock_field("Get up at")
    diary_first = forms.BooleanField(
        label="Count their diary over their wearable",
        required=False,
        initial=True,
        help_text="For every night on which they give the four times, here and on every other page.",
    )
