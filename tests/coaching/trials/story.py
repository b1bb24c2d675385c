"""A member's weeks, with the clock moved along by hand."""

import re
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
from django.utils import timezone

from coaching.advice.services.sending import write_own
from coaching.plan.selectors.tonight import tonight
from coaching.trials.services.progress import advance_trials
from insights.catalogue.guidelines import GUIDELINES
from tests.practice import LAST_DAY, give_days, signed_in

START = LAST_DAY + timedelta(1)


def noon(day: date):
    return datetime.combine(day, time(10), UTC)


def advise(practice, key="dry_evenings"):
    guideline = GUIDELINES[key]
    words = {name: getattr(guideline, name) for name in ("title", "text", "action")}
    return write_own(member=practice.member, coach=practice.coach, guideline=guideline, **words)


def live(member, drinks, first=START, bpm_a_drink=4):
    """A day for each of `drinks`. Before them the member had 0.75 a day, and a pulse of 58."""
    random = np.random.default_rng(5)
    days = {
        first + timedelta(n): {
            "alcohol_drinks": each,
            "resting_hr": round(random.normal(55, 1) + bpm_a_drink * each, 1),
        }
        for n, each in enumerate(drinks)
    }
    give_days(member, days)


def go_to(clock, days):
    clock.move_to(noon(START + timedelta(days)))
    advance_trials()


def plan(member):
    return tonight(member, timezone.now())


def read(who, path):
    return " ".join(signed_in(who).get(path).text.split())


def confirm(client, path, form, asked):
    """Go on from `asked`, the page that lists what will end."""
    return client.post(path, form | {"confirmed": re.search(r'name="confirmed" value="(\w+)"', asked)[1]})
