from datetime import date, time

from django import forms
from django.forms.renderers import DjangoTemplates
from django.urls import reverse

from cairn.forms import Renderer


def test_an_input_is_written_as_django_writes_it():
    attrs = {"required": True, "hidden": False, "min": 0, "title": '"><b>&'}
    for widget in (
        forms.TextInput,
        forms.NumberInput,
        forms.TimeInput,
        forms.HiddenInput,
        forms.CheckboxInput,
    ):
        for value in (None, "", 0, 1234.5, True, False, time(7), "\"'><script>"):
            ours, theirs = (
                widget(attrs).render("a<b", value, renderer=r) for r in (Renderer(), DjangoTemplates())
            )
            assert ours == theirs
    options = forms.RadioSelect(choices=[(0, "No"), (True, "Yes"), ("<", "Less")]).subwidgets("rating", 0)
    for option in options:
        for wrap_label in (False, True):
            drawn = option["template_name"], {"widget": option | {"wrap_label": wrap_label}}
            assert Renderer().render(*drawn) == DjangoTemplates().render(*drawn)


def test_each_address_is_its_own():
    for _ in range(2):
        assert [reverse("days", args=[pk]) for pk in (1, 2)] == ["/members/1/days/", "/members/2/days/"]
        assert reverse("day", args=[1, date(2026, 1, 2)]) == "/members/1/days/2026-01-02/"
