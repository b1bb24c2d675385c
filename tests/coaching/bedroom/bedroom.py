"""A member in Berlin who sleeps from 23:00 to 07:00, and what they and their coach do."""

from datetime import datetime

from django.urls import reverse

from coaching.advice.services.sending import write_own
from coaching.bedroom.services.sweep import run_bedrooms
from insights.catalogue.guidelines import Guideline
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.targets import Target
from tests.practice import signed_in


def berlin(clock, day=29):
    return datetime.fromisoformat(f"2026-06-{day}T{clock}+02:00")


class Bedroom:
    def __init__(self, practice, clock):
        self.practice, self.member, self.clock = practice, practice.member, clock

    def post(self, name, *args, **fields):
        return signed_in(self.member).post(reverse(name, args=args), fields, follow=True)

    def page(self, name="bedroom"):
        return signed_in(self.member).get(reverse(name)).text

    def connect(self, address, token):
        signed_in(self.practice.lead).post(reverse("allowed_hosts"), {"address": address})
        return self.post("connect_home", address=address, token=token)

    def allow(self, appliance, **fields):
        return self.post("home_opt_in", appliance, **{f"{appliance}-{k}": v for k, v in fields.items()})

    def advise(self, lever, value):
        guideline = Guideline(
            lever, lever, "", "So.", "Do.", Target(LEVERS_BY_KEY[lever], value, value, value, "")
        )
        words = {"title": lever, "text": "So.", "action": "Do."}
        return write_own(member=self.member, coach=self.member.coach, guideline=guideline, **words)

    def sweep(self, clock, day=29):
        self.clock.move_to(berlin(clock, day))
        run_bedrooms()

    def morning(self):
        self.sweep("07:00", 30)

    def logged(self, appliance="thermostat"):
        return self.member.commands.filter(appliance=appliance).latest("date")
