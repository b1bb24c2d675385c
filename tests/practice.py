"""One small practice, with everyone who should and should not see a member."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pytest
from django.test import Client

from accounts.kinds import EVERYTHING
from accounts.models import Member, User
from accounts.services.members import assign_coach, set_consent
from coaching.review.services.decisions import approve
from devices.events import Daily
from devices.records import to_record
from devices.services.imports import begin_import, store
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice

PASSWORD = "a long walk uphill"
LAST_DAY = date(2026, 6, 28)


@dataclass
class Practice:
    lead: User
    coach: User
    other_coach: User
    former_coach: User
    member: Member
    other_member: Member

    def finding(self, type="rule"):
        """The member's surest finding of this type."""
        return self.member.findings.filter(type=type, standing=True).order_by("-confidence", "key")[0]

    def approve(self, finding, text="Drinks go with a higher pulse.", action="Skip the wine."):
        return approve(finding=finding, coach=self.coach, version=finding.version, text=text, action=action)


def login(name, **roles):
    user = User(name=name, email=f"{name.lower()}@example.org", **roles)
    user.set_password(PASSWORD)
    user.save()
    return user


def share(member, *, kinds=EVERYTHING, pooling=True, coach_may_upload=True):
    set_consent(
        member=member, coach=member.coach, kinds=kinds, pooling=pooling, coach_may_upload=coach_may_upload
    )
    member.refresh_from_db()


def join(name, coach):
    member = Member.objects.create(
        handle=name.lower(), name=name, user=login(name), coach=coach, timezone="Europe/Berlin"
    )
    share(member)
    return member


def signed_in(who):
    client = Client()
    client.force_login(who.user if isinstance(who, Member) else who)
    return client


def give_days(member, days, source="spreadsheet"):
    """Import {date: values}."""
    batch = begin_import(member=member, name="days.csv", by=member.user)
    store(batch, [to_record(source, Daily(day, values)) for day, values in days.items()])
    return batch


def patterned_days(count=120, last=LAST_DAY, seed=0):
    """Each drink adds 4 bpm, and Mondays have 4,000 fewer steps. Nothing else is going on."""
    random, days = np.random.default_rng(seed), {}
    for back in range(count):
        day, drinks = last - timedelta(back), float(random.choice([0, 0, 1, 2]))
        days[day] = {
            "steps": round(random.normal(10_000, 1000)) - 4000 * (day.weekday() == 0),
            "alcohol_drinks": drinks,
            "resting_hr": round(random.normal(55, 2) + 4 * drinks, 1),
            "sleep_minutes": round(random.normal(460, 20)),
        }
    return days


@pytest.fixture
def practice(db):
    coach, other_coach, former_coach = (login(name, is_coach=True) for name in ("Cleo", "Otto", "Fern"))
    member = join("Mia", former_coach)
    assign_coach(member=member, coach=coach)
    share(member)
    return Practice(
        login("Lena", is_lead=True), coach, other_coach, former_coach, member, join("Noa", other_coach)
    )


@pytest.fixture
def mined(practice):
    """The practice, with the catalogue accepted and findings for its member."""
    give_days(practice.member, patterned_days())
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    practice.member.refresh_from_db()
    return practice
