from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.selectors import coached_by
from coaching.caseload.attention import standings
from coaching.caseload.services.summaries import refresh_summaries
from tests.practice import give_days, share, signed_in


def lose(member, weekly, days):
    """From 90 kg, with the swings of a real scale."""
    today, noise = timezone.localdate(), np.random.default_rng(0).normal(0, 0.4, days)
    weights = 90 - weekly * np.arange(days) / 7 + noise
    give_days(member, {today - timedelta(days - n): {"weight_kg": kg} for n, kg in enumerate(weights)})
    refresh_summaries()


def told(coach):
    (standing,) = standings(coach, coached_by(coach))
    text = " ".join(reason.text for reason in standing.reasons)
    return {
        words for words in ("Is losing", "Is gaining", "no target weight", "past their goal") if words in text
    }


@pytest.mark.parametrize(
    "weekly, days, target, expected",
    [
        (0, 200, None, set()),
        (0.6, 100, 75, set()),
        (0.2, 250, None, {"no target weight"}),
        (1.4, 40, 70, {"Is losing"}),
        (0.6, 150, 86, {"past their goal"}),
        (-0.5, 40, 80, {"Is gaining"}),
        (-0.5, 40, 99, set()),
        (-0.5, 40, None, set()),
        (0, 40, 80, set()),
    ],
)
def test_only_a_fast_or_unintended_change_is_a_reason(practice, weekly, days, target, expected):
    if target:
        practice.member.goals.create(
            text="Lighter", metric="weight_kg", target=target, at_least=False, set_on=timezone.localdate()
        )
    lose(practice.member, weekly, days)
    assert told(practice.coach) == expected
    share(practice.member, kinds=Kind.SLEEP)
    assert not told(practice.coach)


def test_weight_has_a_trend_and_a_rate_and_no_usual_range(practice):
    member = practice.member
    lose(member, 0.7, 90)
    for who, page in (
        (member, reverse("my_data")),
        (practice.coach, reverse("member", args=[member.pk])),
        (practice.coach, reverse("member_trends", args=[member.pk])),
    ):
        text = signed_in(who).get(page).text
        assert "Lately down about 0.7 kg a week" in text
        assert "Usual for them" not in text and "first night" not in text
