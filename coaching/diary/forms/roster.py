from datetime import date, timedelta

from django import forms
from django.utils.dates import WEEKDAYS_ABBR

from accounts.forms.fields import clock_field, date_field

LONGEST_ROSTER = 366  # days


class ShiftsForm(forms.Form):
    first = date_field("First day")
    last = date_field("Last day")
    starts = clock_field("Shift starts")
    ends = clock_field("Shift ends")
    weekdays = forms.TypedMultipleChoiceField(
        choices=WEEKDAYS_ABBR, coerce=int, initial=list(range(7)), widget=forms.CheckboxSelectMultiple
    )
    bedtime = clock_field("Go to bed afterwards", required=False)
    wake_time = clock_field("Wake up", required=False)
    replace = forms.BooleanField(label="Replace the shifts that it overlaps", required=False)

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        if not all(1990 <= given[name].year < 2100 for name in ("first", "last")):
            raise forms.ValidationError("Please check the year.")
        if not 0 <= (given["last"] - given["first"]).days < LONGEST_ROSTER:
            raise forms.ValidationError("The last day must be within a year after the first.")
        if not self.dates():
            raise forms.ValidationError("None of the chosen weekdays falls between those days.")
        if given["starts"] == given["ends"]:
            raise forms.ValidationError("A shift cannot end when it starts.")
        bed, wake = given["bedtime"], given["wake_time"]
        if (bed is None) != (wake is None) or (bed is not None and bed == wake):
            raise forms.ValidationError("Give two different sleep times, or neither.")

    def dates(self) -> list[date]:
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        days = (first + timedelta(n) for n in range((last - first).days + 1))
        return [day for day in days if day.weekday() in self.cleaned_data["weekdays"]]
