from typing import Any

import numpy as np
from django import template
from django.template import Context

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import kinds_shown
from coaching.good_nights.selectors import (
    CREDIBLE,
    GoodNights,
    good_nights_of,
    is_about_hidden_score,
    is_worth_a_panel,
    score_choices,
)
from devices.selectors.charts import Chart
from devices.units import duration_text

register = template.Library()
register.filter(duration_text)
register.filter(is_about_hidden_score)

CHARTED = 180  # nights


@register.inclusion_tag("coaching/good_nights/panel.html", takes_context=True)
def good_night_panel(context: Context, member: Member) -> dict[str, Any]:
    """A whole <article>, for the member or their coach. Empty for a member whose scores are hidden."""
    seen = _as_seen(context, member)
    return seen | {"shown": is_worth_a_panel(member) if seen["nights"] else not seen["own"]}


@register.inclusion_tag("coaching/good_nights/fold.html")
def good_night_fold(member: Member) -> dict[str, Any]:
    """For their own Today. The figure takes a year of days, so it is fetched when the fold is opened."""
    choices = score_choices(member)
    return {"member": member, "choices": choices, "shown": not choices.hidden and is_worth_a_panel(member)}


@register.inclusion_tag("coaching/good_nights/summary.html", takes_context=True)
def good_night_summary(context: Context, member: Member) -> dict[str, Any]:
    return _as_seen(context, member)


@register.inclusion_tag("coaching/good_nights/details.html", takes_context=True)
def good_night_details(context: Context, member: Member) -> dict[str, Any]:
    seen = _as_seen(context, member)
    nights = seen["nights"]
    if nights and not nights.nights_to_go:
        seen |= {"trend": _trend(nights), "curves": _curves(nights)}
    return seen


@register.filter
def percent(share: float) -> str:
    """Never 0% or 100%, which no run of nights can show."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def _as_seen(context: Context, member: Member) -> dict[str, Any]:
    viewer, choices = context["request"].user, score_choices(member)
    own = viewer.pk == member.user_id
    shown = not choices.hidden if own else Kind.SLEEP in kinds_shown(member=member, to=viewer)
    nights = good_nights_of(member) if shown else None
    return {"member": member, "own": own, "choices": choices, "nights": nights}


def _trend(nights: GoodNights) -> Chart:
    history = list(nights.history.items())[-CHARTED:]
    low, high = np.round(100 * np.array([beta.interval(CREDIBLE) for _, beta in history])).T.tolist()
    return {
        "type": "trend",
        "title": "The share of good nights, as estimated after each night",
        "caption": "The band is the likely range.",
        "axis": {"kind": "number", "symbol": "%"},
        "dates": [day.isoformat() for day, _ in history],
        "values": [round(100 * beta.mean, 1) for _, beta in history],
        "low": low,
        "high": high,
    }


def _curves(nights: GoodNights) -> list[str]:
    """The prior's and the posterior's densities, as the points of two shapes in a 100 by 100 box."""
    shares = np.linspace(0.005, 0.995, 199)
    densities = np.array([nights.prior.density(shares), nights.posterior.density(shares)])
    heights = 100 - 96 * densities / densities.max()
    curves = (" ".join(f"{x:.1f},{y:.1f}" for x, y in zip(100 * shares, ys, strict=True)) for ys in heights)
    return [f"0.5,100 {curve} 99.5,100" for curve in curves]
