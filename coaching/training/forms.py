from django import forms


class EffortForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=2**32)
    effort = forms.IntegerField(min_value=1, max_value=10)
