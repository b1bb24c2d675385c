from typing import Any

from django import forms
from django.utils import timezone

from accounts.forms.fields import clock_field
from coaching.diary.habits import HABITS, can_confirm, habit_of, waits_for_check_in
from coaching.diary.measures import MEASURES, AskedMeasure, asked_measure
from coaching.diary.models import LONGEST_NOTE, CheckInSettings
from coaching.diary.selectors import DIARY, NIGHT, Questions
from devices.events import MEAL
from devices.forms import label_with_unit
from devices.metrics import TAG_PREFIX, YES_NO_OF, is_tag, tag_name
from devices.own_measures import is_own, own_measures
from devices.units import Units

RATINGS = ((1, "Bad"), (2, "Poor"), (3, "OK"), (4, "Good"), (5, "Great"))


def answer_field(measure: AskedMeasure) -> forms.Field:
    if measure.points:
        return forms.TypedChoiceField(
            label=measure.label,
            choices=measure.points,
            coerce=int,
            empty_value=None,
            required=False,
            widget=forms.RadioSelect,
        )
    low, high = measure.limits
    label = label_with_unit(measure.metric, Units())
    return forms.FloatField(label=label, required=False, min_value=low, max_value=high)


def _as_logged(name: str, logged: dict[str, float]) -> str:
    return Units().figure(name, logged[name]) if name in logged else ""


def _is_habit(name: str) -> bool:
    return can_confirm(name) and (
        name in HABITS or name == tag_name(name.removeprefix(TAG_PREFIX)) != TAG_PREFIX
    )


class CheckInForm(forms.Form):
    bedtime = clock_field("Went to bed", required=False)
    wake_time = clock_field("Woke up", required=False)
    fell_asleep = clock_field("Fell asleep", required=False)
    got_up = clock_field("Got up", required=False)
    drowsy_driving = forms.BooleanField(required=False)
    rating = forms.TypedChoiceField(
        choices=RATINGS, coerce=int, empty_value=None, required=False, widget=forms.RadioSelect
    )
    sleep_latency_minutes = forms.IntegerField(
        label="Minutes to fall asleep", min_value=0, max_value=600, required=False
    )
    awakenings = forms.IntegerField(label="Times you woke", min_value=0, max_value=100, required=False)
    awake_minutes = forms.IntegerField(
        label="Minutes awake those times", min_value=0, max_value=960, required=False
    )
    complete = forms.BooleanField(required=False)
    note = forms.CharField(
        label="Note", max_length=LONGEST_NOTE, required=False, widget=forms.Textarea({"rows": 3})
    )
    sure = forms.BooleanField(required=False)
    as_last_night = forms.BooleanField(required=False)
    at = forms.DateTimeField(required=False)  # when they answered, which the browser adds
    # What the page showed, since a device may sync, or a habit be added, before the answers arrive.
    shown = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, data: Any, *, asked: Questions) -> None:
        saved = asked.saved.habits if asked.saved else {}
        initial = {
            "bedtime": asked.bedtime,
            "wake_time": asked.wake_time,
            "rating": asked.saved and asked.saved.rating,
            "complete": asked.saved
            and (asked.saved.complete or (saved and saved.keys() >= asked.habits.keys())),
            "note": asked.saved and asked.saved.note,
            "shown": {"measured": asked.measured, "habits": list(asked.habits)},
        }
        super().__init__(data, initial=initial | (asked.diary or {}))
        self.asked, self.diary_fields, self.habit_rows = asked, [self[name] for name in DIARY], []
        if asked.four_times:
            self._ask_four_times()
        self.any_logged = any(asked.habits.values())
        self.any_waiting = any(total and waits_for_check_in(name) for name, total in asked.habits.items())
        felt = asked.saved.measures if asked.saved else {}
        # Each can be answered, since the member may have changed their choice after the page was drawn.
        sent = [name for name in data or () if name in MEASURES or (is_own(name) and name in own_measures())]
        self.measures = {*(measure.metric for measure in asked.measures), *sent}
        for name in self.measures:
            self.fields[name] = answer_field(asked_measure(name))
            if name in felt:
                self.initial[name] = f"{felt[name]:.10g}"
        self.measure_rows = [
            (self[each.metric], each, _as_logged(each.metric, asked.own_logged)) for each in asked.measures
        ]
        # So can a habit that the page showed, and that is asked about no longer.
        late = [name for name in data or () if _is_habit(name) and name not in asked.habits]
        self.habits = asked.habits | dict.fromkeys(late, 0)
        implied = {YES_NO_OF.get(name) for name in asked.habits}
        for name, logged in self.habits.items():
            habit, stated = habit_of(name, asked.spellings), saved.get(name)
            if habit.unit:
                typed = stated is not None and (stated > logged or not initial["complete"])
                self.fields[name] = forms.FloatField(
                    label=f"{habit.label} ({habit.unit})",
                    required=False,
                    min_value=round(logged / habit.size, 1),
                    max_value=max(habit.most, round(logged / habit.size, 1)),
                    initial=f"{round(max(stated or 0, logged) / habit.size, 1):g}" if typed else None,
                )
            else:
                fixed = bool(logged) or name == MEAL
                self.fields[name] = forms.BooleanField(
                    label=habit.label, required=False, disabled=fixed, initial=bool(logged or stated)
                )
            if logged or stated or name not in implied:
                self.habit_rows.append((self[name], habit.in_words(logged) if logged else ""))

    def _ask_four_times(self) -> None:
        """No time is filled in: a suggestion that they let stand would count as a schedule kept."""
        saved, self.diary_fields = self.asked.saved, [self["awakenings"], self["awake_minutes"]]
        self["bedtime"].label, self["wake_time"].label = "Got into bed", "Last woke"
        self.initial["drowsy_driving"] = saved and saved.drowsy_driving
        for name in ("bedtime", "fell_asleep", "wake_time", "got_up"):
            self.initial[name] = saved and getattr(saved, name)
            self.fields[name].widget.attrs["required"] = True  # in the browser only: an older page has none
        self.fields["awake_minutes"].widget.attrs["required"] = True

    def clean_shown(self) -> dict[str, Any]:
        match self.cleaned_data["shown"]:
            case {"measured": dict(measured), "habits": list(habits)}:
                return {
                    "measured": {name: measured[name] for name in NIGHT if name in measured},
                    "habits": [name for name in self.asked.habits if name in habits],
                }
        raise forms.ValidationError("Please load the page again.")

    def answers(self) -> dict[str, Any]:
        given = self.cleaned_data
        diary = {name: given[name] for name in DIARY if given[name] is not None}
        if diary.get("awakenings") == 0:
            diary.setdefault("awake_minutes", 0)
        habits: dict[str, float] = dict.fromkeys(given["shown"]["habits"] if given["complete"] else (), 0)
        for name, logged in self.habits.items():
            if given[name] is not None and given[name] is not False and not self.fields[name].disabled:
                stated = given[name] * habit_of(name).size
                habits[name] = stated if given[name] > round(logged / habit_of(name).size, 1) else 0
        night = {name: given[name] for name in ("bedtime", "fell_asleep", "wake_time", "got_up", "rating")}
        return night | {
            "measured": given["shown"]["measured"],
            "diary": diary,
            "habits": habits,
            "complete": given["complete"],
            "measures": {name: given[name] for name in sorted(self.measures) if given[name] is not None},
            "note": given["note"],
            "drowsy_driving": given["drowsy_driving"],
            "as_last_night_at": (given["at"] or timezone.now()) if given["as_last_night"] else None,
            "sure": given["sure"],
        }


class CheckInSettingsForm(forms.Form):
    night = forms.BooleanField(
        label="Ask me about my night",
        help_text="A schedule, goal, question or experiment about sleep asks for it all the same.",
        required=False,
    )

    def __init__(self, data: Any, *, chosen: CheckInSettings, night: bool) -> None:
        initial = {"measures": chosen.measures, "habits": chosen.habits, "remind": chosen.remind}
        super().__init__(data, initial=initial | {"night": night if chosen.night is None else chosen.night})
        self.fields["measures"] = forms.MultipleChoiceField(
            label="Ask me how I feel on waking",
            choices=[(name, measure.label) for name, measure in MEASURES.items()],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        names = [name for name in HABITS if can_confirm(name) and name != MEAL]
        self.fields["habits"] = forms.MultipleChoiceField(
            label="Ask me about the day before",
            choices=[
                (name, habit_of(name, chosen.member.tag_spellings).label)
                for name in (*names, *filter(is_tag, chosen.habits))
            ],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        askings = chosen.member.askings.filter(measure__retired_at=None).select_related("measure")
        if askings:
            self.initial["own"] = [str(each.pk) for each in askings if not each.declined]
            self.fields["own"] = forms.MultipleChoiceField(
                label="Ask me what my coach has chosen",
                choices=[
                    (each.pk, f"{each.measure.label} ({each.get_every_display().lower()})")
                    for each in askings
                ],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            # Only those that the page showed can have been unticked.
            self.initial["own_shown"] = [each.pk for each in askings]
            self.fields["own_shown"] = forms.MultipleChoiceField(
                choices=[(each.pk, "") for each in askings], required=False, widget=forms.MultipleHiddenInput
            )
        self.fields["remind"] = forms.BooleanField(
            label="Remind me to check in, half an hour after I usually wake", required=False
        )
