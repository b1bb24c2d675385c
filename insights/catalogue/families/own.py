"""Families for the practice's own measures. Each lists one shipped measurement, only for its example."""

from functools import partial

from insights.catalogue.contexts import Form
from insights.catalogue.families.family import Family, News

_own = partial(
    Family,
    measurements=("soreness",),
    for_own_measures=True,
    reason="It repeats what the member recorded, and names no cause. It is never about a medicine, nor "
    "about a habit that no lead has accepted.",
)

FAMILIES = (
    _own("own_by_weekday", "A measure of the practice's, by weekday", (Form.DAYS, Form.WEEKEND)),
    _own("own_by_roster", "A measure of the practice's, around shifts, work and travel", (Form.ROSTER,)),
    _own("own_by_cycle", "A measure of the practice's, before a period", (Form.LUTEAL,), news=News.WORSE),
    _own("own_worse", "Worse lately", (Form.PERIOD,), action="This week, {step}.", news=News.WORSE),
    _own("own_better", "Better lately", (Form.PERIOD,), action="", news=News.BETTER, importance=0.8),
)
