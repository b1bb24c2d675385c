"""One statement for each pattern.

Insights are taken strongest first, unless they repeat one that was already taken. Repeating is symmetric and
standing only moves an insight forward, so selecting again from the result gives the same result.
"""

from collections.abc import Set

from insights.catalogue.contexts import Form
from insights.catalogue.families.family import News
from insights.catalogue.measurements import MEASUREMENTS
from insights.methods.psvi.insight import Insight
from insights.methods.psvi.scoring import TO_ENTER

# These values were chosen by judgement, with the insights' benchmarks in view (docs/figures.md).
STANDING_ADVANTAGE = 100  # so that near-equal wordings of one pattern do not take turns from night to night
CLEAR_T = 3.3
_OF_DAYS = (Form.DAYS, Form.WEEKEND)
_PLACE = {name: place for place, name in enumerate(MEASUREMENTS)}


def one_per_pattern(insights: list[Insight], standing: Set[str]) -> list[Insight]:
    def precedence(insight: Insight) -> tuple[bool, bool, int, float, str]:
        chance = insight.chance / (STANDING_ADVANTAGE if insight.key in standing else 1)
        form = insight.contrast.form
        return (
            form is Form.PAIR,
            form.kind == "context",
            _PLACE.get(insight.measurement.name, len(_PLACE)),
            chance,
            insight.key,
        )

    firm = [insight for insight in insights if insight.contrast.form in _OF_DAYS and TO_ENTER.passes(insight)]
    taken: list[Insight] = []
    for insight in sorted(insights, key=precedence):
        repeated = any(_repeats(insight, other) for other in taken)
        if not (repeated or any(_explains(other, insight) for other in firm)):
            taken.append(insight)
    return taken


def _explains(one: Insight, other: Insight) -> bool:
    """A weekend may look the stronger only because it is set against days that include quiet Mondays."""
    return (
        one.measurement is other.measurement
        and other.contrast.form in _OF_DAYS
        and not _overlap(one, other)
        and _holds_without(one, other)
        and not _holds_without(other, one)
    )


def _repeats(one: Insight, other: Insight) -> bool:
    mine, theirs = one.measurement, other.measurement
    if mine.topic == theirs.topic:
        return _same_pattern(one, other)
    if mine.follows != theirs.topic and theirs.follows != mine.topic:
        return False
    pair = Form.PAIR in (one.contrast.form, other.contrast.form)
    return one.family.kind == other.family.kind and (
        pair or (one.sign == other.sign and _overlap(one, other))
    )


def _overlap(one: Insight, other: Insight) -> bool:
    """Whether they single out the same days. Tags share some days by chance, so there it must be one tag."""
    if one.family.kind == "context":
        return one.contrast.key == other.contrast.key
    return bool((one.contrast.a & other.contrast.a).any())


def _same_pattern(one: Insight, other: Insight) -> bool:
    forms = (one.contrast.form, other.contrast.form)
    if one.family.kind != other.family.kind:
        if Form.PERIOD in forms or Form.GUIDELINE in forms:
            return False
    elif Form.PAIR in forms:
        return True
    elif Form.GUIDELINE in forms and one.measurement.guideline != other.measurement.guideline:
        return one.family.news is other.family.news is News.BETTER  # each miss has its own remedy
    elif _overlap(one, other):
        return one.measurement is other.measurement or _agree(one, other)
    return not (_holds_without(one, other) and _holds_without(other, one))


def _agree(one: Insight, other: Insight) -> bool:
    """Both good news or both bad. Where neither way is better, two measurements of a topic always agree."""
    return one.sign * one.measurement.better * other.sign * other.measurement.better >= 0


def _holds_without(insight: Insight, other: Insight) -> bool:
    rest = ~other.contrast.a
    effect, error = insight.gap(insight.contrast.a & rest, insight.contrast.peers & rest)
    return effect >= max(CLEAR_T * error, insight.tolerance / 2)
