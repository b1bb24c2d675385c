"""A rule in a member's own words and units. Observed rules say what goes with what, never what causes it."""

from statistics import fmean

from devices.metrics import Unit, is_yes_no, metric
from devices.units import Units, duration_text
from insights.catalogue import outcomes
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import HabitReading, Lever, lever_of
from insights.catalogue.phrases import lever_amount
from insights.catalogue.targets import rule_target
from insights.drafts import Json
from insights.facts import LateNights, RuleFacts, SideName, better_and_worse
from insights.methods.time_in_bed import LONGEST_SLEEP
from insights.telling.finding_text import FindingText, Group, Picture, dates_from
from insights.telling.risks import risk_sentence
from insights.telling.rule_evidence import other_outcomes, statistics, tables, why_sure
from insights.telling.steps import WITH_A_DOCTOR, fitted_rule_action

_LASTS = {
    1: "It shows the next morning, and not clearly after that.",
    2: "It still shows on the second morning.",
    3: "It still shows on the third morning.",
}


def tell(facts: RuleFacts, evidence: Json, units: Units, choices: Choices) -> FindingText:
    lever = lever_of(facts["lever"], facts["healthy"])
    outcome = facts["outcome"]
    sides = better_and_worse(lever.healthy)
    labels = [_side(lever, facts, side, units) for side in sides]
    entry = outcomes.OUTCOMES[outcome]
    unit = "days" if entry.next_day else "nights"
    first, second = (1, 0) if lever.spaces_out else (0, 1)  # in the order of the sentence
    counts = (
        f"{facts[sides[first]]['nights']} {unit} {labels[first]}, "
        f"{facts[sides[second]]['nights']} {labels[second]}"
    )
    # Adjusted nights have no exact level. With one mean round, the shown means differ by the shown effect.
    level = fmean(evidence["less"]["values"])
    nudge = 0 if is_yes_no(outcome) else round(level, metric(outcome).decimals) - level
    evened = "as recorded" if is_yes_no(outcome) else "with the weekday, drift and other habits evened out"
    picture = Picture(
        outcome,
        metric(outcome).label,
        [
            Group(
                f"{unit.capitalize()} {label}",
                [v + nudge for v in evidence[side]["values"]],
                dates_from(evidence["start"], [day + entry.next_day for day in evidence[side]["days"]]),
            )
            for side, label in zip(sides, labels, strict=True)
        ],
        outcomes.GOOD[outcome] if outcome in (outcomes.ASLEEP, outcomes.EFFICIENCY) else None,
        f"Each dot is a {unit[:-1]}, {evened}." + _part_of_it_chance(facts, evidence, units),
    )
    return FindingText(
        title=f"{lever.change}: {entry.in_a_title}",
        sentence=_sentence(lever, facts, evidence.get("shrink", 1), counts, units),
        action=_action(Hypothesis(lever, outcome), facts, units, choices),
        why_sure=why_sure(facts, evidence),
        picture=picture,
        statistics=statistics(lever, facts, evidence, units),
        tables=tables(lever, facts, evidence, units),
        other_outcomes=other_outcomes(facts, evidence, units),
    )


def _part_of_it_chance(facts: RuleFacts, evidence: Json, units: Units) -> str:
    """Why the picture shows another gap than the sentence, where it does."""
    own = evidence.get("own", facts)["effect"]
    seen, told = (units.difference(facts["outcome"], effect) for effect in (own, facts["effect"]))
    if seen == told:
        return ""
    if abs(own) < abs(facts["effect"]):
        return f" The gap here is {seen}. It tends to be larger in other people, so expect about {told}."
    return f" The gap of {seen} is partly chance, so expect about {told}."


def _sentence(lever: Lever, facts: RuleFacts, shrink: float, counts: str, units: Units) -> str:
    outcome, extra = facts["outcome"], facts.get("particulars", {})
    entry = outcomes.OUTCOMES[outcome]
    if risk := extra.get("risk"):
        return risk_sentence(lever, facts, risk, units)
    if late := extra.get("late_nights"):
        return _late_nights(late, shrink, facts["nights"])
    gain = entry.gain.format(units.difference(outcome, facts["effect"]).partition(" awakening")[0])
    when = lever.all_or_none if lever.all_or_none and not facts["less"]["mean"] else lever.better
    if "at_least" in extra:
        when = f"after {duration_text(extra['at_least'] // 5 * 5)} of sleep or more"
        if extra["at_least"] >= LONGEST_SLEEP:  # more than that is never advised
            when = f"after about {duration_text(LONGEST_SLEEP)} of sleep"
    if lever.spaces_out:  # "better after easier days" would read as advice to train less
        way = "higher" if facts["effect"] > 0 else "lower"
        size = units.difference(outcome, facts["effect"])
        gain = f"After a hard day, your {metric(outcome).label.lower()} is about {size} {way}"
        when = "than after an easy one"
    if entry.felt and metric(outcome).unit is Unit.SCALE:
        gain += f", on a scale of {metric(outcome).low:g} to {metric(outcome).high:g},"
    words = f"{gain} {when} ({counts})."
    if "enough" in extra:
        words += f" Beyond about {duration_text(extra['enough'])}, more seems to add little."
    return words + (f" {_LASTS[extra['lasts']]}" if "lasts" in extra else "")


def _late_nights(lost: LateNights, shrink: float, nights: int) -> str:
    def less(minutes: float) -> str:
        return f"about {duration_text(max(shrink * minutes, 1))} less"

    hourly = "for each hour later to bed"
    if "work" in lost:
        free = "you make it up by waking later" if lost["made_up"] else f"you sleep {less(lost['free'])}"
        at_work = f"On work nights, you sleep {less(lost['work'])} {hourly}."
        return f"{at_work} On free nights, {free} ({nights} nights in all)."
    # What is not lost of the hour is made up. What is taken off for luck is no later waking.
    loss = max(shrink, 1) * lost["all"]
    way = "little" if loss >= 45 else "only part" if loss >= 20 else "most"
    alike = ", and work nights and free nights do not clearly differ" if lost.get("compared") else ""
    made_up = f"You make up {way} of it by waking later{alike}."
    return f"You sleep {less(lost['all'])} {hourly} ({nights} nights). {made_up}"


def _side(lever: Lever, facts: RuleFacts, side: SideName, units: Units) -> str:
    if is_yes_no(lever.habit) or (lever.all_or_none and not facts["less"]["mean"]):
        return "with" if side == "more" else "without"
    if metric(lever.habit).unit is Unit.SCALE:
        scale = metric(lever.habit)
        return f"after {scale.label.lower()} of about {facts[side]['mean']:.1f} out of {scale.high:g}"
    amount = lever_amount(lever, facts[side]["mean"], units)
    if lever.is_a_time:
        return f"with bed at about {amount}"
    if lever.reading is HabitReading.OFF_USUAL:
        return f"about {amount} off"
    # "Nights at about 3 h" of screen time would read as the length of the nights.
    same_night = metric(lever.habit).night and not outcomes.OUTCOMES[facts["outcome"]].next_day
    return f"{'at' if same_night else 'after'} about {amount}"


def _action(pair: Hypothesis, facts: RuleFacts, units: Units, choices: Choices) -> str:
    """The lead's words where there are any. They are text, so only {target} is filled in."""
    lever, target = pair.lever, rule_target(facts)
    if target is None:
        return WITH_A_DOCTOR
    action = choices.get(pair.key, SHIPPED).action or choices.get(lever.key, SHIPPED).action
    action = action or fitted_rule_action(facts)
    action = action or (lever.action_for_none if not target.value else "") or lever.action
    return action.replace("{target}", lever_amount(lever, target.value, units))
