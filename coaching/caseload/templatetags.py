from datetime import date
from typing import Any

from django import template
from django.db.models import QuerySet
from django.utils.text import get_text_list

from accounts.access import as_user
from accounts.kinds import USUAL, kind_names
from accounts.models import Claim, Member, User
from accounts.selectors import coached_by, kinds_shown
from coaching.caseload.selectors.calendar import weeks_of_nights
from coaching.caseload.selectors.summaries import TREND_DAYS, Shared
from coaching.caseload.tabs import member_tabs
from devices.metrics import metric
from insights.methods.weight import WEIGHT

register = template.Library()
register.inclusion_tag("coaching/caseload/tabs.html")(member_tabs)

CLAIMS_LISTED = 20
SPARK_WIDTH, SPARK_HEIGHT = 104, 24
# A line spans at least this share of its level, so that a steady fortnight does not look wild.
SPARK_LEAST_SPAN, WEIGHT_LEAST_SPAN = 0.4, 0.05


@register.simple_tag
def unshared_claims(coach: User) -> QuerySet[Claim]:
    """Whoever took a history that is not theirs would not share it, so these are shown all the same."""
    claims = Claim.objects.filter(member__coach=coach).exclude(member__in=coached_by(coach))
    return claims.select_related("member", "given_by").order_by("-pk")[:CLAIMS_LISTED]


@register.inclusion_tag("coaching/caseload/calendar.html", takes_context=True)
def nights_calendar(context: template.Context, member: Member) -> dict[str, Any]:
    """Only a coach sees nights marked as poor: being graded each morning keeps some people awake."""
    viewer = as_user(context["request"])
    weeks = weeks_of_nights(member, kinds_shown(member=member, to=viewer))
    in_bed = any(night.minutes is not None and night.only_in_bed for week in weeks for night in week)
    return {"member": member, "weeks": weeks, "graded": member.user_id != viewer.pk, "in_bed": in_bed}


@register.inclusion_tag("coaching/caseload/sparkline.html")
def sparkline(summary: Shared | None, goals: set[str]) -> dict[str, Any]:
    if not summary or not (name := summary.leading(goals)):
        return {}
    values = summary.trends[name]
    known = {len(values) - 1 - at: value for at, value in enumerate(values) if value is not None}
    low, high = min(known.values()), max(known.values())
    span = max(high - low, (WEIGHT_LEAST_SPAN if name == WEIGHT else SPARK_LEAST_SPAN) * high) or 1
    points = [
        (
            round(SPARK_WIDTH * (1 - ago / (TREND_DAYS - 1))),
            round(SPARK_HEIGHT * (0.5 - (value - (low + high) / 2) / span)),
        )
        for ago, value in known.items()
    ]
    return {
        "label": metric(name).label,
        "points": " ".join(f"{x},{y}" for x, y in points),
        "last": points[-1],
    }


@register.filter
def days_before(day: date, today: date) -> str:
    days = (today - day).days
    return "today" if days <= 0 else "yesterday" if days == 1 else f"{days:,} days ago"


@register.filter
def withheld_kinds(member: Member) -> str:
    """In words, so that a coach does not take what is hidden for something that does not exist."""
    return str(get_text_list([*kind_names(USUAL & ~member.analysed_kinds)]))
