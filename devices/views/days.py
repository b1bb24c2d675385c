from collections.abc import Set
from datetime import date, timedelta

from django.contrib import messages
from django.db.models import Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.access import as_member, as_user, open_member
from accounts.kinds import LABELS, Kind
from accounts.selectors import kinds_shown
from devices.forms import SPANS, CorrectionForm, PeriodForm
from devices.metrics import in_order, metric
from devices.models import Import
from devices.selectors import counted_days, rows_of, sources_by_kind, units_of
from devices.selectors.charts import nights_chart, trend_chart
from devices.services.days import reorder_sources, set_excluded
from devices.services.imports import correct_day

# The table shows the first few of these that the member has.
COLUMNS = (
    *("bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "sleep_quality_pct", "steps", "resting_hr"),
    *("hrv_ms", "exercise_minutes", "weight_kg", "bedroom_temp_c"),
)


def days(request: HttpRequest, member_id: int, hidden: Set[str] = frozenset()) -> HttpResponse:
    """`hidden` names the metrics that the viewer does not want to see."""
    member = open_member(request, "days", pk=member_id)
    kinds, units = kinds_shown(member=member, to=as_user(request)), units_of(member)
    own = member.user == request.user
    # A member sees the days that they excluded, so that they can bring them back.
    listed = member.days.all() if own else counted_days(member)
    first, last = listed.aggregate(Min("date"), Max("date")).values()
    if not last:
        return render(request, "devices/days.html", {"member": member, "own": own})

    form = PeriodForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else {}
    length = asked.get("days") or 30
    until = max(first, min(last, asked.get("until") or last))
    span = (until - timedelta(length - 1), until)
    rows = rows_of(listed.filter(date__range=span), kinds)
    excluded = set(member.exclusions.filter(date__range=span).values_list("date", flat=True))
    counted = [row for row in rows if row.date not in excluded]
    recorded = in_order(name for row in rows for name in row.values.keys() - hidden)
    columns = list(dict.fromkeys([name for name in COLUMNS if name in recorded] + recorded))[:6]
    plotted = next((name for name in (asked.get("metric"), *COLUMNS[4:], *recorded) if name in recorded), "")
    context = {
        "member": member,
        "own": own,
        "units": units,
        "span": span,
        "length": length,
        "spans": SPANS,
        "earlier": span[0] - timedelta(1) if span[0] > first else None,
        "later": until + timedelta(length) if until < last else None,
        "nights": nights_chart(counted, span, units),
        "trend": trend_chart(plotted, counted, span, units),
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
    listed = member.days.all() if own else counted_days(member)
    rows = rows_of(listed.filter(date=day), kinds_shown(member=member, to=as_user(request)))
    _, values, sources = rows[0] if rows else (day, {}, {})
    form = CorrectionForm(request.POST or None, recorded=values, units=units)
    if form.is_valid():
        correct_day(member=member, day=day, values=form.values())
        messages.success(request, "Your correction is saved.")
        return redirect("day", member.pk, day)
    parts: dict[str, dict[str, str]] = {"The night": {}, "The day": {}}
    for name in in_order(values.keys() - hidden):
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
        "excluded": own and member.exclusions.filter(date=day).exists(),
        "corrections": member.imports.filter(state=Import.State.DONE, outcome__correction=day.isoformat()),
    }
    return render(request, "devices/day.html", context)


@require_POST
def exclude(request: HttpRequest, day: date) -> HttpResponse:
    member = as_member(request)
    set_excluded(member=member, day=day, excluded="exclude" in request.POST)
    return redirect("day", member.pk, day)


def sources(request: HttpRequest) -> HttpResponse:
    member = as_member(request)
    by_kind = sources_by_kind(member)
    if request.method != "POST":
        lists = [(kind.name, LABELS[kind], names) for kind, names in by_kind.items() if len(names) > 1]
        return render(request, "devices/sources.html", {"member": member, "lists": lists})
    kind = Kind.__members__.get(request.POST.get("kind", ""))
    raised = request.POST.get("raise", "")
    if not kind or raised not in by_kind[kind][1:]:
        raise Http404
    order = by_kind[kind]
    order.insert(order.index(raised) - 1, order.pop(order.index(raised)))
    reorder_sources(member=member, kind=kind, sources=order)
    messages.success(request, "Your days are rebuilt in the new order.")
    return redirect("sources")
