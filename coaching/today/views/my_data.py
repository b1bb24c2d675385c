from datetime import date, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.access import as_member, member_of
from accounts.kinds import EVERYTHING
from coaching.good_nights.selectors import hidden_from
from coaching.today.selectors.my_week import sleep_timing, still_to_come, week_until
from coaching.today.selectors.pages_in_use import pages_in_use
from devices.clocks import ONE_DAY
from devices.selectors import latest_date, sources_by_kind
from devices.selectors.charts import recent_nights
from devices.selectors.schedule import waking_date
from devices.views import days as day_pages
from insights.methods.weight import WEIGHT


def summary(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    # Today is not over, and would pull the averages down.
    last_day = latest_date(member)
    last = min(last_day or date.max, waking_date(member, timezone.now()) - ONE_DAY)
    context = {
        "member": member,
        "first": last - timedelta(6),
        "last": last,
        "week": week_until(member, last),
        "timing": sleep_timing(member, last),
        "nights": recent_nights(member, EVERYTHING),
        "to_come": still_to_come(member),
        "in_use": pages_in_use(member, EVERYTHING),
        "weight_hidden": WEIGHT in hidden_from(member),
        "sources_overlap": any(len(names) > 1 for names in sources_by_kind(member).values()),
        "has_days": last_day is not None,
    }
    return render(request, "coaching/today/summary.html", context)


def days(request: HttpRequest, member_id: int) -> HttpResponse:
    return day_pages.days(request, member_id, _hidden(request, member_id))


def day(request: HttpRequest, member_id: int, day: date) -> HttpResponse:
    return day_pages.day(request, member_id, day, _hidden(request, member_id))


def _hidden(request: HttpRequest, member_id: int) -> frozenset[str]:
    viewer = member_of(request.user)
    return hidden_from(viewer) if viewer and viewer.pk == member_id else frozenset()
