"""Fills a throwaway practice with made-up people. It runs inside the practice."""

from datetime import date, timedelta

import numpy as np
import orjson
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.kinds import EVERYTHING
from accounts.models import Consent, Member, User
from cairn.demo.simulation import made_up_member
from devices import bulk
from devices.events import Daily
from devices.models import Day
from devices.records import Point, Record, midnight, series_record, to_record
from devices.selectors import rows_of
from devices.services.imports import begin_import, store
from insights.services.catalogue import accept_catalogue


def populate(members: int, days: int, caseload: int = 200, seed: int = 1) -> None:
    """Add members up to this number, as m0, m1…, each with all of their days up to yesterday.

    They share everything with coach0@example.org, coach1@… The Days are written directly, with no events
    behind them, so that 10,000 members take minutes.
    """
    lead, new = User.objects.get_or_create(name="Lead", email="lead@example.org", is_lead=True)
    if new:
        accept_catalogue(lead=lead)
    yesterday = timezone.localdate() - timedelta(1)
    for number in range(Member.objects.count(), members):
        history = made_up_member(number, days, yesterday, seed) if days else {}
        with transaction.atomic():
            pk = _join(number, number // caseload).pk
            rows = [
                (pk, day.isoformat(), _json(values), _json(dict.fromkeys(values, "spreadsheet")))
                for day, values in history.items()
                if values
            ]
            bulk.insert(Day, ("member_id", "date", "values", "sources"), rows)


def import_days(days: int, with_minutes: bool) -> None:
    """Import every member's days as any file's would be, with a phone's minute steps for the latest."""
    yesterday = timezone.localdate() - timedelta(1)
    dates = [yesterday - timedelta(back) for back in range(days)]
    for member in Member.objects.all():
        random = np.random.default_rng(member.pk)
        records = [
            to_record("spreadsheet", Daily(row.date, row.values)) for row in rows_of(member.days.all())
        ]
        if with_minutes:
            records += [minute_record(day, random) for day in dates]
        store(begin_import(member=member, name="export.zip"), records)


def minute_record(day: date, random: np.random.Generator) -> Record:
    minutes = np.flatnonzero(random.random(16 * 60) < 0.25) + 7 * 60
    counts = random.integers(1, 80, len(minutes))
    points = [
        Point(midnight(day) + 60 * minute, 60, count, 0)
        for minute, count in zip(minutes.tolist(), counts.tolist(), strict=True)
    ]
    return series_record("apple_health", "steps", "phone", day, points)


def sign_in(emails: list[str]) -> list[str]:
    """A session's cookie for each."""
    cookies = []
    for email in emails:
        client = Client()
        client.force_login(User.objects.get(email=email))
        cookies.append(client.session.session_key or "")
    return cookies


def _join(number: int, team: int) -> Member:
    coach, _ = User.objects.get_or_create(
        name=f"Coach {team}", email=f"coach{team}@example.org", is_coach=True
    )
    user = User.objects.create(name=f"Member {number:05}", email=f"m{number}@example.org")
    member = Member.objects.create(handle=f"m{number}", name=user.name, user=user, coach=coach, revision=1)
    Consent.objects.create(member=member, coach=coach, kinds=EVERYTHING, pooling=True, coach_may_upload=True)
    return member


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
