"""A coach's desk: findings mined from days with known effects, and the ways to act on them."""

from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from coaching.review.selectors.cards import cards
from insights.models import Finding
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.lists import unreviewed
from tests.practice import LAST_DAY, give_days, join, signed_in


def eventful_days():
    """Drinks raise the pulse and lower HRV, and come at weekends. Exercise shortens latency but also raises
    the pulse. A warm room keeps her awake. Mondays have few steps, and Wednesdays much screen time."""
    random, days = np.random.default_rng(1), {}
    for back in range(140):
        day = LAST_DAY - timedelta(back)
        drinks = float(random.choice([0, 0, 1, 2])) + 2 * (day.weekday() in (4, 5))
        exercise, warmth = float(random.choice([0, 40])), float(random.choice([18, 22]))
        days[day] = {
            "steps": round(random.normal(9000, 800)) - 4000 * (day.weekday() == 0),
            "screen_minutes": round(random.normal(100, 15)) + 90 * (day.weekday() == 2),
            "alcohol_drinks": drinks,
            "exercise_minutes": exercise,
            "bedroom_temp_c": warmth,
            "resting_hr": round(random.normal(55, 1.5) + 3 * drinks + exercise / 10, 1),
            "hrv_ms": round(random.normal(60, 4) - 5 * drinks, 1),
            "sleep_latency_minutes": round(random.normal(25, 3) - exercise / 4),
            "awake_minutes": round(random.normal(30, 5) + 4 * (warmth - 18)),
        }
    return days


@pytest.fixture
def desk(practice):
    give_days(practice.member, eventful_days())
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    practice.member.refresh_from_db()
    return practice


def queued(practice):
    return cards(unreviewed(practice.coach))


def topics(practice):
    return [card.gist.topic for card in queued(practice)]


def rule(practice, lever):
    return practice.member.findings.filter(type="rule", topic=lever, standing=True).order_by("-priority")[0]


def insight(practice, measurement):
    found = practice.member.findings.filter(type="insight", facts__measurement=measurement, standing=True)
    return found.filter(facts__kind="weekday").order_by("-priority")[0]


def as_drafted(finding):
    (card,) = cards([finding.pk])
    return {"version": finding.version, "text": card.text.sentence, "action": card.text.action}


def decide(practice, finding, decision="approve", **changes):
    """Post the card's form, and return the card that comes back."""
    form = as_drafted(finding) | {"decision": decision} | changes
    path = reverse("finding", args=[finding.pk])
    return signed_in(practice.coach).post(path, form, headers={"HX-Request": "true"}).text


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def add_twins(practice, count):
    """More members of the same coach, with the same findings."""
    findings = list(practice.member.findings.all())
    for number in range(count):
        twin = join(f"Twin{practice.coach.coached.count()}-{number}", practice.coach)
        for finding in findings:
            finding.pk, finding.member = None, twin
        Finding.objects.bulk_create(findings)
