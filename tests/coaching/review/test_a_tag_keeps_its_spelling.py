import re
from datetime import timedelta

import numpy as np
from django.urls import reverse

from coaching.diary.models import CheckInSettings
from coaching.review.selectors.cards import cards
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.trials.story import read
from tests.practice import LAST_DAY, give_days


def test_findings_and_the_correction_form_spell_a_tag_as_the_member_did(practice):
    member, random = practice.member, np.random.default_rng(1)
    days = {
        LAST_DAY - timedelta(back): {
            "tag:nsdr_20min": taken,
            "sleep_latency_minutes": round(random.normal(40, 4) - 20 * taken),
        }
        for back, taken in enumerate(random.integers(0, 2, 120).tolist())
    }
    give_days(member, days)
    CheckInSettings.objects.create(member=member, spellings={"tag:nsdr_20min": "NSDR (20min)"})
    member.tag_levers.create(tag="tag:nsdr_20min", healthy=1, by=practice.coach)
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    assert member.findings.filter(type="rule")
    shown = [
        *(repr(card.text) for card in cards([each.pk for each in member.findings.all()])),
        read(member, reverse("day", args=[member.pk, LAST_DAY])),
        read(practice.coach, reverse("habits", args=[member.pk])),
    ]
    for words in shown:
        assert "NSDR (20min)" in words
        assert not re.findall(r"(?i).{0,60}nsdr 20min.{0,30}", words)
