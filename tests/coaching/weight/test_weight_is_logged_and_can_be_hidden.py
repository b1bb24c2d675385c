from datetime import date
from uuid import uuid4

import numpy as np
import pytest
from django.urls import reverse
from scipy.stats import theilslopes

from accounts.models import Member
from coaching.weight.selectors import weight_trend
from insights.methods.weight import trend, weekly_rate, without_strays
from tests.practice import give_days, signed_in


def log(member, amount, **more):
    given = {"uid": uuid4(), "what": "weight_kg", "amount": amount, **more}
    return signed_in(member).post(reverse("log"), given, follow=True)


def test_the_trend_follows_libras_formula_across_a_gap():
    assert trend(np.array([80, *[np.nan] * 6, 78]))[-1] == pytest.approx(80 - 2 * 0.63212, abs=1e-4)


def test_a_guest_on_the_scale_moves_neither_trend_nor_rate():
    weights = 90 - 0.1 * np.arange(40) + np.random.default_rng(0).normal(0, 0.3, 40)
    weights[[20, 39]] = 62
    assert np.nanmin(trend(without_strays(weights))) > 86
    assert weekly_rate(without_strays(weights)).weekly == pytest.approx(-0.7, abs=0.15)
    assert weekly_rate(weights[:10]) is None


@pytest.mark.parametrize(
    ("weights", "words"), [((73, 73.5, 72, 71.2, 71.9), "too few"), ((72, 72.3, 71.9, 72.2, 72), "No clear")]
)
def test_an_unsure_loss_is_not_called_no_change(practice, weights, words):
    days = {date(2026, 6, 1 + 5 * n): {"weight_kg": kg} for n, kg in enumerate(weights)}
    give_days(practice.member, days)
    assert words in weight_trend(practice.member).rate


def test_a_weighing_is_in_the_unit_that_its_form_showed(practice):
    member = practice.member
    Member.objects.filter(pk=member.pk).update(imperial=True)
    assert "176.4 lb" in log(member, 176.4, unit="lb").text
    log(member, 81, unit="kg")
    assert "45 to 880 lb" in log(member, 17.6).text
    assert member.days.get().values["weight_kg"] == 80.51  # 176.4 lb is 80.014 kg


def test_a_hidden_weight_is_on_none_of_the_members_pages_and_comes_back(practice):
    member, client = practice.member, signed_in(practice.member)
    log(member, 83.7)
    day = member.days.get().date
    pages = [reverse(name) for name in ("today", "weight", "my_data")]
    pages += [reverse("days", args=[member.pk]), reverse("day", args=[member.pk, day])]

    def showing():
        return [page for page in pages if "83.7" in client.get(page).text]

    assert showing() == pages
    client.post(reverse("weight"), {"hide": ""})
    assert showing() == []
    assert "weight_kg" not in client.get(reverse("today")).text
    assert "83.7" in signed_in(practice.coach).get(pages[-1]).text
    client.post(reverse("weight"), {"show": ""})
    assert showing() == pages


def test_the_weekly_rate_is_that_of_scipy():
    random = np.random.default_rng(0)
    for _ in range(100):
        weights = np.round(80 + random.normal(0, random.choice([0, 0.05, 0.6]), 22).cumsum(), 1)
        weights[random.choice(np.arange(1, 21), random.integers(19), replace=False)] = np.nan
        days = np.flatnonzero(~np.isnan(weights))
        slope, _, low, high = theilslopes(weights[days], days / 7, alpha=0.9)
        rate = weekly_rate(weights)
        assert (rate.weekly, rate.low, rate.high) == pytest.approx((slope, low, high))
