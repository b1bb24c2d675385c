from django import forms


class ApprovalForm(forms.Form):
    about = forms.CharField(
        label="Who were these people, and what did they wear?",
        max_length=500,
        widget=forms.Textarea({"rows": 2}),
        help_text="Coaches see this beside every result. Such as: US adults in 2005–06, with a hip sensor.",
    )
    version = forms.IntegerField(widget=forms.HiddenInput)
