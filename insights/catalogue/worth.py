"""Whether a finding makes a card. A card asks for something that matters; the rest is for the summary.

Every bar and weight here is Cairn's judgement, made with the real people of docs/figures.md in view.
"""

from insights.catalogue.contexts import DAY_NAMES
from insights.catalogue.families import FAMILIES
from insights.catalogue.gaps import FAR_TOO_SHORT, Gap, gap_of
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.outcomes import OUTCOMES
from insights.drafts import Json
from insights.facts import Facts, InsightFacts, RuleFacts, is_rule, usual_level

NO_CARD, FAMILIAR, ORDINARY, PRESSING = 0.0, 0.75, 1.0, 1.3
# Of an outcome's tolerance. A rule's gain can be had on any night, so it need not be as large as a pattern.
LEAST_MEASURED, LEAST_FELT = 0.6, 0.5
AMPLE = 480  # minutes: whoever has this on their shorter nights is asked for more only for a clear gain
LEAST_MOVE = 60  # minutes by the clock
LEAST_WEIGHT, MUCH_WEIGHT = 0.02, 0.05  # shares of the member's own


def card_worth(facts: Facts, evidence: Json) -> float:
    """A multiple of the finding's priority: zero if it makes no card, and then it has no action."""
    return _rule(facts, evidence) if is_rule(facts) else _insight(facts, gap_of(facts, evidence))


def least_effect(outcome: str) -> float:
    """The smallest effect of a habit that is worth telling, in the stored unit."""
    return MEASUREMENTS[outcome].tolerance * (LEAST_FELT if OUTCOMES[outcome].felt else LEAST_MEASURED)


def _rule(facts: RuleFacts, evidence: Json) -> float:
    if facts["lever"] == "sleep" and usual_level(facts) >= (LEVERS_BY_KEY["sleep"].limit or 0):
        return NO_CARD  # the highest target would be less than they sleep now
    size = abs(facts["effect"])
    if lost := facts.get("particulars", {}).get("late_nights"):  # its sentence gives the loss for an hour
        size = evidence.get("shrink", 1) * lost.get("work", lost["all"])
    if size >= MEASUREMENTS[facts["outcome"]].tolerance:
        return ORDINARY
    rested = facts["lever"] == "sleep" and facts["less"]["mean"] >= AMPLE
    return NO_CARD if rested or size < least_effect(facts["outcome"]) else FAMILIAR


def _insight(facts: InsightFacts, gap: Gap) -> float:
    entry, lately = gap.entry, facts["kind"] == "period"
    if (
        not FAMILIES[facts["family"]].action
        or not entry.step
        or facts.get("exercises")
        or facts.get("sleeps_long")
    ):
        return NO_CARD
    if entry.plenty is not None and entry.better * (gap.usual - entry.plenty) >= 0:
        return NO_CARD
    if not gap.singled_out and facts["context_a"] in DAY_NAMES:  # one good day is no fault of the other six
        return NO_CARD
    match entry.topic:
        case "activity":
            return _activity(gap, facts["kind"])
        case "sleep_length" if entry.guideline:
            # Someone who lies awake can be asked neither for earlier nights nor to give up a lie-in.
            stuck = facts.get("lies_awake") and facts["kind"] == "weekday"
            return NO_CARD if stuck else _sleep(gap, facts["kind"])
        case "timing":
            return _timing(facts, gap)
        case "weight":
            return _weight(gap)
        case "naps":
            return ORDINARY if lately and gap.usual > gap.other else NO_CARD
        case "stress" | "mood" | "energy" | "soreness":
            nicer_weekends = facts["context_a"] in ("weekend", "friday_and_saturday") and not gap.singled_out
            return PRESSING if lately else NO_CARD if nicer_weekends else ORDINARY
    return FAMILIAR if facts["kind"] == "weekday" else ORDINARY


def _activity(gap: Gap, kind: str) -> float:
    if kind in ("period", "benchmark"):
        return ORDINARY
    if gap.entry.name == "exercise_minutes":  # its guideline is for the week, on whichever days
        return FAMILIAR if gap.overall < (gap.entry.guideline or 0) else NO_CARD
    return ORDINARY if gap.shortfall >= gap.entry.tolerance else NO_CARD


def _sleep(gap: Gap, kind: str) -> float:
    if gap.shortfall >= FAR_TOO_SHORT and kind != "weekday":
        return PRESSING
    return ORDINARY if kind in ("period", "benchmark") or gap.shortfall >= 15 else NO_CARD


def _timing(facts: InsightFacts, gap: Gap) -> float:
    if facts["kind"] == "period":  # earlier nights are no slip, and shorter ones have their own family
        return ORDINARY if gap.singled_out and gap.usual - gap.other >= LEAST_MOVE else NO_CARD
    return FAMILIAR if abs(facts.get("jet_lag", gap.size)) >= LEAST_MOVE else NO_CARD


def _weight(gap: Gap) -> float:
    if gap.size < LEAST_WEIGHT * gap.other:
        return NO_CARD
    return 2 * PRESSING if gap.size >= MUCH_WEIGHT * gap.other else ORDINARY
