from django import forms

from accounts.forms.fields import NameField

GOAL_LENGTH = 200


class GoalForm(forms.Form):
    text = NameField(max_length=GOAL_LENGTH)
