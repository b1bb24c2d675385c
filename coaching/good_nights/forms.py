from django import forms

from devices.units import duration_text


class GoodNightForm(forms.Form):
    least_asleep_minutes = forms.TypedChoiceField(
        label="Time asleep, at least",
        coerce=int,
        choices=[(minutes, duration_text(minutes)) for minutes in range(300, 601, 15)],
        help_text="Most adults need 7 hours or more. A night that is broken or slow to start never counts.",
    )
    quality_over_pct = forms.TypedChoiceField(
        label="Sleep quality",
        coerce=int,
        empty_value=None,
        required=False,
        choices=[("", "Leave it out"), *((score, f"Over {score}%") for score in range(40, 91, 5))],
        help_text="A night with no score is judged by time asleep alone.",
    )
    guess_in_ten = forms.TypedChoiceField(
        label="How many of your nights are like that?",
        coerce=int,
        empty_value=None,
        required=False,
        choices=[("", "I don’t know"), *((count, f"About {count} in 10") for count in range(1, 10))],
        help_text="Your own guess is the starting point. Recorded nights take over from it.",
    )
    guess_nights = forms.TypedChoiceField(
        label="How sure is that guess?",
        coerce=int,
        choices=[(4, "A hunch"), (10, "Fairly sure"), (30, "Very sure")],
    )
    goal_in_week = forms.TypedChoiceField(
        label="Your goal",
        coerce=int,
        empty_value=None,
        required=False,
        choices=[("", "No goal"), *((count, f"{count} of 7 nights") for count in range(1, 7))],
        help_text="Nobody sleeps well every night.",
    )
