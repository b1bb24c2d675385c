"""For each of a member's habits and each outcome: a real link, none, or too little data to say."""

from dataclasses import dataclass
from enum import StrEnum

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import within_consent
from devices.metrics import in_order, kinds_of
from devices.selectors import units_of
from insights.catalogue.hypotheses import outcomes_of, split_key
from insights.catalogue.levers import Lever, lever_of
from insights.catalogue.outcomes import ASLEEP
from insights.catalogue.topics import topic_of
from insights.methods.no_effect import shows_no_effect
from insights.models import Finding, Mined
from insights.telling.bounds import bounded_effect


class HabitLink(StrEnum):
    REAL = "real"
    NONE = "none"
    UNSURE = "unsure"
    UNTESTED = "untested"


@dataclass(frozen=True)
class HabitMap:
    outcomes: list[str]
    rows: list[tuple[Lever, list[HabitLink]]]
    bounded: list[str]  # a sentence for each harmless habit that surely matters little


def habit_map(member: Member, kinds: Kind) -> HabitMap | None:
    """None while mining is owed: the stored summary may have allowed for data that is no longer shared."""
    mined = Mined.objects.filter(member=member, revision=member.revision).first()
    if not mined:
        return None
    rules = within_consent(member.findings.filter(type=Finding.Type.RULE, standing=True))
    real = set(rules.values_list("key", flat=True))
    cells: dict[Lever, dict[str, HabitLink]] = {}
    bounded: dict[Lever, dict[str, str]] = {}
    units = units_of(member)
    for key, evidence in mined.summary.items():
        name, outcome = split_key(key)
        lever = lever_of(name, evidence["healthy"])
        if kinds_of([lever.habit, outcome]) in kinds:
            without_a_rule = HabitLink.NONE if shows_no_effect(evidence) else HabitLink.UNSURE
            cells.setdefault(lever, {})[outcome] = HabitLink.REAL if key in real else without_a_rule
            if sentence := bounded_effect(name, outcome, evidence, units):
                bounded.setdefault(lever, {})[outcome] = sentence
    outcomes = in_order(outcome for row in cells.values() for outcome in row)
    rows = [
        (lever, [row.get(name, _missing(lever, name)) for name in outcomes]) for lever, row in cells.items()
    ]
    rows.sort(key=lambda row: (-row[1].count(HabitLink.REAL), row[0].title))
    # A habit with a rule, in any of its forms, does this member some harm.
    harmful = {topic_of(lever.habit).key for lever, links in rows if HabitLink.REAL in links}
    sentences = [
        told[in_order(told)[0]] for lever, told in bounded.items() if topic_of(lever.habit).key not in harmful
    ]
    return HabitMap(outcomes, rows, sentences)


def _missing(lever: Lever, outcome: str) -> HabitLink:
    """A pair is left out of the summary if it has too few nights on one side, or is never tested."""
    return HabitLink.UNSURE if outcome in outcomes_of(lever, [outcome, ASLEEP]) else HabitLink.UNTESTED
