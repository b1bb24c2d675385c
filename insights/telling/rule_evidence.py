"""What a coach reads behind a rule: its numbers, what it allowed for, its contexts and its side effects."""

from collections.abc import Iterable
from statistics import fmean

from devices.metrics import is_yes_no, metric
from devices.units import Units
from insights.catalogue.levers import Lever
from insights.catalogue.outcomes import BETTER, OUTCOMES
from insights.catalogue.phrases import contrast, in_a_sentence
from insights.drafts import Json
from insights.facts import RuleFacts, better_and_worse
from insights.methods.rules.contexts import BINS
from insights.telling.finding_text import EvidenceTable

_EITHER_OR = {
    "weekend": ("Weekend or not", "Sunday to Thursday nights", "Friday and Saturday nights"),
    "night_before": ("The night before", "After a good night", "After a poor night"),
    "day_before": ("The day before", "After a good day", "After a poor day"),
    "night_shift": ("Night shifts", "Without a night shift", "With a night shift"),
}


def why_sure(facts: RuleFacts, evidence: Json) -> str:
    seen = evidence.get("own", facts)  # which an earlier release did not keep apart
    own = "are enough to show it" if seen["low"] * seen["high"] > 0 else "point this way, though not firmly"
    words = (
        f"{_chance(facts['probability'])} likely to be real. The member's own {facts['nights']} nights {own}"
    )
    practice = evidence["practice"]
    if practice["share"] is not None:
        share = "most" if practice["share"] > 0.6 else f"about {practice['share']:.0%}"
        words += f", and it seems to hold for {share} of the {practice['members']} members here who record it"
    words += ". The habit goes with the outcome: only an experiment can show more."
    if evidence.get("one_morning"):
        words += " Both sides may come from one morning's answers, so a good morning could colour both."
    harmed = [other["outcome"] for other in evidence["other_outcomes"] if _reading(facts, other) == "Worse"]
    return words + (f" Take care: the same change goes with worse {_listed(harmed)}." if harmed else "")


def statistics(lever: Lever, facts: RuleFacts, evidence: Json, units: Units) -> list[tuple[str, str]]:
    """Every effect is for the healthy change, as in the sentence."""
    outcome, practice, own = facts["outcome"], evidence["practice"], evidence.get("own", facts)
    sides = better_and_worse(lever.healthy)
    compared = contrast(lever, facts[sides[0]]["mean"], facts[sides[1]]["mean"], units)
    tagged = f"Nights {lever.better}, against the others"
    good = " against ".join(f"{_share_good(outcome, evidence, side):.0%}" for side in sides)
    bar = f"{units.amount(outcome, evidence['good'])} or {'more' if BETTER[outcome] > 0 else 'less'}"
    if is_yes_no(outcome):
        bar, good = "yes", " against ".join(f"{fmean(evidence[side]['values']):.0%}" for side in sides)
    ahead = evidence["next_night"]
    forecast = " against ".join(units.amount(outcome, ahead[side]) for side in sides)
    if is_yes_no(outcome):  # a chance, and never a plain "no"
        forecast = " against ".join(
            f"{ahead[side]:.0%}" if ahead[side] >= 0.05 else "under 5%" for side in sides
        )
    pooled = "Too few members record this to say"
    if practice["effect"] is not None:
        mean = _signed(outcome, lever.healthy * practice["effect"], units)
        pooled = f"{mean} on average over {practice['members']} members, with or without this rule"
    next_day = OUTCOMES[outcome].next_day
    allowed = ["weekday", "slow drift", "the feeling on the day before" if next_day else "the night before"]
    if lever.adds_time_in_bed:
        allowed.append("shifts, whose nights are left out")
    if (defined := metric(outcome).own) and defined.is_attack:
        allowed.append("attacks that last, since only the day after a free day counts")
    if evidence["roster"]:
        allowed.append(f"a possible cycle of {evidence['roster']} days")
    if evidence.get("by_phase"):
        allowed.append("the phase of the menstrual cycle")
    if evidence["devices"] > 1:
        allowed.append("a jump in level" + ("" if OUTCOMES[outcome].felt else ", as from a new device"))
    return [
        ("Compared", tagged if is_yes_no(lever.habit) else compared),
        ("The effect to expect", _signed(outcome, lever.healthy * facts["effect"], units)),
        ("The member's own effect", _signed(outcome, lever.healthy * own["effect"], units)),
        ("95% interval", _interval(outcome, lever.healthy, own, units)),
        ("The practice's effect", pooled),
        ("Chance that it is real", _chance(facts["probability"])),
        ("Nights", str(facts["nights"])),
        (f"{'Days' if next_day else 'Nights'} of {bar}", good),
        (
            f"Forecast for the {'day after' if next_day else 'night of'} {ahead['date']}",
            forecast,
        ),
        ("Adjusted for", ", ".join(filter(None, [*allowed, _listed(evidence["adjusted_for"])]))),
        (
            "Not recorded, so not adjusted for",
            _listed(evidence["not_recorded"]) or "nothing in the catalogue",
        ),
        ("Why it is safe to advise", lever.reason),
    ]


def tables(lever: Lever, facts: RuleFacts, evidence: Json, units: Units) -> list[EvidenceTable]:
    found = [
        EvidenceTable(
            "Where it is stronger",
            ["Context", "Nights", "Effect", "p"],
            [row for context in evidence["contexts"] for row in _strata(lever, facts, context, units)],
            "Welch's test on the adjusted nights, with contexts merged where the effect does not differ. It "
            "explains the rule, and is too hopeful to decide it.",
        ),
        EvidenceTable(
            "The same change and other outcomes",
            ["Outcome", "Effect", "95% interval", "Reading"],
            [
                [
                    *_named_effect(facts, other, units),
                    _interval(other["outcome"], lever.healthy, other, units),
                    _reading(facts, other),
                ]
                for other in evidence["other_outcomes"]
            ],
            "The member's own nights only. About one reading in twenty is better or worse by chance.",
        ),
    ]
    return [table for table in found if table.rows]


def other_outcomes(facts: RuleFacts, evidence: Json, units: Units) -> dict[str, list[tuple[str, str]]]:
    readings: dict[str, list[tuple[str, str]]] = {}
    for other in evidence["other_outcomes"]:
        readings.setdefault(_reading(facts, other), []).append(_named_effect(facts, other, units))
    return readings


def _named_effect(facts: RuleFacts, other: Json, units: Units) -> tuple[str, str]:
    outcome = other["outcome"]
    return metric(outcome).label, _signed(outcome, facts["healthy"] * other["effect"], units)


def _share_good(outcome: str, evidence: Json, side: str) -> float:
    return fmean(BETTER[outcome] * (value - evidence["good"]) >= 0 for value in evidence[side]["values"])


def _strata(lever: Lever, facts: RuleFacts, context: Json, units: Units) -> list[list[str]]:
    strata, name = context["strata"], context["name"]
    if name == "night_before" and OUTCOMES[facts["outcome"]].next_day:
        name = "day_before"
    title = _EITHER_OR[name][0] if name in _EITHER_OR else metric(context["metric"]).label
    if name == "week_exercise":
        title += " in the week before"

    def row(label: str, nights: int, effect: float, p: str) -> list[str]:
        return [label, str(nights), _signed(facts["outcome"], lever.healthy * effect, units), p]

    whole = sum(stratum["nights"] for stratum in strata)
    if len(strata) == 1:
        return [row(f"{title}: no clear difference", whole, context["average"], _p(strata[0]["p"]))]
    strongest = max(strata, key=lambda stratum: stratum["effect"] * facts["direction"])
    rows = [
        row(
            _bins(title, name, s["bins"], units) + (" (stronger)" if s is strongest else ""),
            s["nights"],
            s["effect"],
            _p(s["p"]),
        )
        for s in strata
    ]
    return [*rows, row(f"{title}: on average", whole, context["average"], "")]


def _bins(title: str, name: str, span: list[int], units: Units) -> str:
    first, last = span
    if name in _EITHER_OR:
        return _EITHER_OR[name][1 + first]
    source, edges = BINS[name]
    ends = [f"over {units.amount(source, edges[first - 1])}"] if first else []
    ends += [f"up to {units.amount(source, edges[last])}"] if last < len(edges) else []
    return f"{title} {' and '.join(ends)}"


def _reading(facts: RuleFacts, other: Json) -> str:
    if other["low"] * other["high"] <= 0:
        # A rule also draws on the whole practice, so it can stand where their own nights are unclear.
        return "Has a rule of its own" if other.get("has_rule") else "Unclear"
    return "Better" if other["effect"] * facts["healthy"] * BETTER[other["outcome"]] > 0 else "Worse"


def _interval(outcome: str, healthy: int, estimate: Json, units: Units) -> str:
    ends = sorted(healthy * estimate[end] for end in ("low", "high"))
    return " to ".join(_signed(outcome, end, units) for end in ends)


def _signed(outcome: str, change: float, units: Units) -> str:
    return ("−" if change < 0 else "+") + units.difference(outcome, change)


def _listed(names: Iterable[str]) -> str:
    labels = dict.fromkeys(metric(name).label for name in names)
    return ", ".join(map(in_a_sentence, labels))


def _chance(probability: float) -> str:
    return "Over 99%" if probability > 0.99 else f"{probability:.0%}"


def _p(p: float) -> str:
    return "under 0.001" if p < 0.001 else f"{p:.3f}"
