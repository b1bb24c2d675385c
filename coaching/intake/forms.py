from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms import model_to_dict
from django.utils import timezone

from accounts.models import Member
from coaching.goals.forms import GOAL_LENGTH
from coaching.goals.services import MOST_OPEN
from coaching.intake.models import CM_PER_INCH, Intake
from coaching.intake.services import save_intake

UNSAID = ("", "Rather not say")


class YesNo(forms.TypedChoiceField):
    def __init__(self, label: str) -> None:
        super().__init__(
            label=label,
            choices=[(True, "Yes"), (False, "No"), ("", "Not sure, or rather not say")],
            coerce=lambda answer: answer == "True",
            empty_value=None,
            required=False,
            widget=forms.RadioSelect,
        )


class IntakeForm(forms.Form):
    goals = forms.CharField(
        label="What would you like to change?",
        help_text="One goal on each line, such as “Wake up rested on workdays”.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    birth_year = forms.IntegerField(label="Year of birth", required=False)
    sex = forms.ChoiceField(choices=[UNSAID, *Intake.Sex.choices], required=False)
    height_cm = forms.FloatField(label="Height in cm", min_value=90, max_value=250, required=False)
    feet = forms.IntegerField(label="Height: feet", min_value=3, max_value=7, required=False)
    inches = forms.FloatField(label="and inches", min_value=0, max_value=11.9, required=False)
    work = forms.ChoiceField(label="Work pattern", choices=[UNSAID, *Intake.Work.choices], required=False)
    medication = forms.CharField(
        label="Medicines that you take regularly",
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    pregnant = YesNo("Are you pregnant?")
    lies_awake = YesNo("Do you lie awake in bed for over half an hour, on three or more nights a week?")
    snores = YesNo("Do you snore loudly, or has anyone noticed pauses in your breathing?")
    dozes_driving = YesNo("Have you dozed off, or nearly, while driving?")

    def __init__(self, data: Any, *, member: Member) -> None:
        intake = Intake.objects.filter(member=member).first()
        initial = model_to_dict(intake) if intake else {}
        if intake and intake.height_cm:
            feet, inches = divmod(round(intake.height_cm / CM_PER_INCH, 1), 12)
            initial |= {"feet": int(feet), "inches": f"{inches:.3g}", "height_cm": f"{intake.height_cm:g}"}
        super().__init__(data, initial=initial, label_suffix="")
        self.member, year = member, timezone.now().year
        self.fields["birth_year"].validators += [MinValueValidator(year - 120), MaxValueValidator(year - 5)]
        for name in ["height_cm"] if member.imperial else ["feet", "inches"]:
            del self.fields[name]
        if intake:  # from then on, goals have a panel of their own
            del self.fields["goals"]

    def clean_goals(self) -> list[str]:
        goals = [" ".join(line.split()) for line in self.cleaned_data["goals"].splitlines() if line.strip()]
        room = MOST_OPEN - self.member.goals.filter(reached=False).count()
        if len(goals) > room or any(len(goal) > GOAL_LENGTH for goal in goals):
            raise forms.ValidationError(
                f"Write up to {room} goals, each on a line of up to {GOAL_LENGTH} characters."
            )
        return goals

    def clean(self) -> None:
        if (
            self.cleaned_data.get("inches")
            and not self.cleaned_data.get("feet")
            and "feet" not in self.errors
        ):
            self.add_error("feet", "Give the feet too.")

    def save(self) -> Intake:
        answers = dict(self.cleaned_data)
        goals = answers.pop("goals", [])
        if self.member.imperial:
            feet, inches = answers.pop("feet"), answers.pop("inches") or 0
            answers["height_cm"] = round((12 * feet + inches) * CM_PER_INCH, 1) if feet else None
        return save_intake(member=self.member, answers=answers, goals=goals)
