"""Several nights in a row outside the member's own usual range."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.caseload.selectors.trends import range_text
from devices.metrics import in_order, metric
from devices.selectors import units_of

STILL_NEWS = timedelta(days=7)


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, summary in caseload.summaries.items():
        units = units_of(caseload.members[pk])
        for name in in_order(summary.departures):
            run = summary.departures[name]
            if caseload.today(pk) - date.fromisoformat(run["last"]) > STILL_NEWS:
                continue
            level, normal = units.amount(name, run["level"]), range_text(name, run["low"], run["high"], units)
            if run["by_phase"]:
                normal += " for this phase of their cycle"
            text = (
                f"{metric(name).label} has been {'above' if run['level'] > run['high'] else 'below'} their "
                f"usual range for {run['nights']} nights: about {level}, against {normal}."
            )
            yield Reason(pk, Weight.UNUSUAL, text, (run["mark"],), reverse("member_trends", args=[pk]))
