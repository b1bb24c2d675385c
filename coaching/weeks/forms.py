from django import forms

from coaching.advice.models import TEXT_LENGTH
from coaching.weeks.models import WeeklyReview

REVIEW_LENGTH = 2 * TEXT_LENGTH


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(
        choices=[(name, name) for name in ("approve", "schedule", "skip", "undo", "withdraw")]
    )
    version = forms.CharField(required=False)
    text = forms.CharField(required=False, max_length=REVIEW_LENGTH)
    action = forms.CharField(required=False, max_length=TEXT_LENGTH)
    words_checked = forms.BooleanField(required=False)


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(required=False, choices=WeeklyReview.Answer.choices)
    line = forms.CharField(required=False, max_length=TEXT_LENGTH)
