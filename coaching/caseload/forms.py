from django import forms

from accounts.forms.fields import NameField, date_field


class CaseForm(forms.Form):
    next_check_in = date_field("Remind me of them on", required=False)
    group = NameField(max_length=40, required=False, widget=forms.TextInput({"list": "groups"}))


class NoteForm(forms.Form):
    text = forms.CharField(label="A new note", max_length=10_000, widget=forms.Textarea({"rows": 2}))


class SeenForm(forms.Form):
    """Carries the marks that were on the page, so that what happened since it was loaded stays news."""

    marks = forms.CharField(required=False, max_length=100_000)
