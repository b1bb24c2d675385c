"""Journals and sleep apps record a period as a tag. It is the same thing, and needs the same consent."""

from dataclasses import replace

from devices.merging.offers import MergedDay
from devices.metrics import PERIOD, tag_name

_WORDS = (
    "period, my period, on period, on my period, period day, menstruating, menstruation, menses, "
    "are you menstruating, periode, menstruiert, règles, menstruación, menstruando, mestruazioni, menstruatie"
)
PERIOD_TAGS = frozenset(map(tag_name, _WORDS.split(",")))


def with_period(day: MergedDay) -> MergedDay:
    if PERIOD_TAGS.isdisjoint(day.values):
        return day
    tag = max(sorted(PERIOD_TAGS & day.values.keys()), key=day.values.__getitem__)
    values = {name: value for name, value in day.values.items() if name not in PERIOD_TAGS}
    sources = {name: day.sources[name] for name in values}
    return replace(
        day, values={PERIOD: day.values[tag]} | values, sources={PERIOD: day.sources[tag]} | sources
    )
