from collections.abc import Set
from datetime import date, timedelta

from django.contrib import messages
from django.db.models import Max, Min, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member, as_user, open_member
from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.selectors import kinds_shown
from devices.correction_form import CorrectionForm
from devices.forms import SPANS, PeriodForm
from devices.merging.offers import CUT_SHORT
from devices.metrics import in_order, metric, worth_listing
from devices.models import Day, Import
from devices.own_measures import is_own
from devices.selectors import rows_of, units_of
from devices.selectors.charts import nights_chart, shaded, trend_chart
from devices.selectors.cycle import phases_within
from devices.selectors.within_kinds import Shown, days_within
from devices.services.days import set_excluded
from devices.services.imports import correct_day

# The table shows the first few of these that the member has.
COLUMNS = (
    *("bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "sleep_quality_pct", "steps", "resting_hr"),
    *("hrv_ms", "exercise_minutes", "weight_kg", "bedroom_temp_c"),
)


def days(request: HttpRequest, member_id: int, hidden: Set[str] = frozenset()) -> HttpResponse:
    """`hidden` names the metrics that the viewer does not want to see."""
    member = open_member(request, "days", pk=member_id)
    own, units = member.user == request.user, units_of(member)
    listed, kinds = _open_to(as_user(request), member)
    first, last = listed.aggregate(Min("date"), Max("date")).values()
    if not last:
        return render(request, "devices/days.html", {"member": member, "own": own})

    asked = PeriodForm(request.GET).asked()
    length = asked.get("days") or 30
    until = max(first, min(last, asked.get("until") or last))
    span = (until - timedelta(length - 1), until)
    rows = rows_of(listed.filter(date__range=span), kinds)
    excluded = set(member.exclusions.filter(date__range=span).values_list("date", flat=True))
    counted = [row for row in rows if row.date not in excluded]
    recorded = in_order(name for row in rows for name in worth_listing(row.values) - hidden)
    theirs = list(filter(is_own, recorded))[:2]  # the practice's own measures are what they came for
    columns = [name for name in dict.fromkeys([*theirs, *COLUMNS, *recorded]) if name in recorded][:6]
    wanted = (asked.get("metric"), *theirs, *COLUMNS[4:], *recorded)
    plotted = next((name for name in wanted if name in recorded), "")
    phases = phases_within(member, kinds, span[0], length)
    context = {
        "member": member,
        "own": own,
        "units": units,
        "span": span,
        "length": length,
        "spans": SPANS,
        "earlier": span[0] - timedelta(1) if span[0] > first else None,
        "later": until + timedelta(length) if until < last else None,
        "nights": shaded(nights_chart(counted, span, units), phases),
        "trend": shaded(trend_chart(plotted, counted, span, units), phases),
        "plotted": plotted,
        "recorded": recorded,
        "columns": columns,
        "rows": rows[::-1],
        "excluded": excluded,
    }
    return render(request, "devices/days.html", context)


def day(request: HttpRequest, member_id: int, day: date, hidden: Set[str] = frozenset()) -> HttpResponse:
    member = open_member(request, "days", pk=member_id)
    own, units = member.user == request.user, units_of(member)
    today = timezone.localdate(timezone=member.zone)
    if day > today or (request.method == "POST" and not own):
        raise Http404
    listed, kinds = _open_to(as_user(request), member)
    rows = rows_of(listed.filter(date=day), kinds)
    _, values, sources = rows[0] if rows else (day, {}, {})
    visible = {name: value for name, value in values.items() if name not in hidden}
    form = CorrectionForm(request.POST or None, recorded=visible, sources=sources, units=units)
    if form.is_valid():
        correct_day(member=member, day=day, values=form.values())
        messages.success(request, "Your correction is saved.")
        return redirect("day", member.pk, day)
    why = listed.filter(date=day).values_list("notes", flat=True).first() or {}
    cut_short = {name for name in why if why[name] == CUT_SHORT}
    parts: dict[str, dict[str, str]] = {"The night": {}, "The day": {}}
    for name in sorted(
        in_order(worth_listing(values) - hidden), key=lambda name: metric(name).kind is Kind.ROOM
    ):
        parts["The night" if metric(name).night else "The day"][name] = sources[name]
    context = {
        "member": member,
        "own": own,
        "day": day,
        "units": units,
        "values": values,
        "parts": {title: part for title, part in parts.items() if part},
        "earlier": listed.filter(date__lt=day).aggregate(date=Max("date"))["date"],
        "later": listed.filter(date__gt=day, date__lte=today).aggregate(date=Min("date"))["date"],
        "form": form,
        "unknown": {n: why[n] for n in in_order(why.keys() - hidden - cut_short) if metric(n).needs in kinds},
        "cut_short": CUT_SHORT if cut_short & visible.keys() else "",
        "excluded": own and member.exclusions.filter(date=day).exists(),
        "corrections": member.imports.filter(state=Import.State.DONE, outcome__correction=day.isoformat()),
    }
    return render(request, "devices/day.html", context)


@require_POST
def exclude(request: HttpRequest, day: date) -> HttpResponse:
    member = as_member(request)
    set_excluded(member=member, day=day, excluded="exclude" in request.POST)
    return redirect("day", member.pk, day)


def _open_to(viewer: User, member: Member) -> tuple[QuerySet[Day], Kind]:
    """A member sees excluded days, to bring them back. A coach is not told the dates of withheld data."""
    kinds = kinds_shown(member=member, to=viewer)
    return member.days.all() if member.user == viewer else days_within(member, Shown(kinds, set())), kinds
