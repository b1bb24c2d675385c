"""A rule in a member's own words and units. Observed rules say what goes with what, never what causes it."""

from statistics import fmean

from devices.metrics import Unit, is_tag, metric
from devices.units import Units
from insights.catalogue import outcomes
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import HabitReading, Lever, lever_of
from insights.catalogue.phrases import lever_amount
from insights.catalogue.targets import rule_target
from insights.drafts import Json
from insights.facts import RuleFacts, SideName, better_and_worse
from insights.telling.finding_text import FindingText, Group, Picture, dates_from
from insights.telling.rule_evidence import other_outcomes, statistics, tables, why_sure

# Each outcome's change for the better: in a sentence, and in a title.
GAINS = {
    outcomes.LATENCY: ("You fall asleep about {} sooner", "falling asleep sooner"),
    outcomes.AWAKE: ("Your time awake at night is about {} shorter", "less time awake"),
    outcomes.AWAKENINGS: ("You have about {} fewer awakenings a night", "fewer awakenings"),
    outcomes.ASLEEP: ("You sleep about {} longer", "longer sleep"),
    outcomes.HEART: ("Your resting heart rate is about {} lower", "a lower resting heart rate"),
    outcomes.HRV: ("Your HRV is about {} higher", "higher HRV"),
    outcomes.EFFICIENCY: ("Your sleep efficiency is about {} higher", "more efficient sleep"),
    outcomes.QUALITY: ("Your sleep quality is about {} higher", "better sleep quality"),
    outcomes.DEEP: ("You get about {} more deep sleep", "more deep sleep"),
    outcomes.REM: ("You get about {} more REM sleep", "more REM sleep"),
}
_WITH_A_DOCTOR = (
    "At your level of drinking, cut down gradually and with a doctor's help: "
    "stopping suddenly can be dangerous."
)


def tell(facts: RuleFacts, evidence: Json, units: Units, choices: Choices) -> FindingText:
    lever = lever_of(facts["lever"], facts["healthy"])
    outcome = facts["outcome"]
    sides = better_and_worse(lever.healthy)
    labels = [_side(lever, facts, side, units) for side in sides]
    gain, short = GAINS[outcome]
    size = units.difference(outcome, facts["effect"]).partition(" awakening")[0]
    when = lever.all_or_none if lever.all_or_none and not facts["less"]["mean"] else lever.better
    counts = f"{facts[sides[0]]['nights']} nights {labels[0]}, {facts[sides[1]]['nights']} {labels[1]}"
    # Adjusted nights have no exact level. With one mean round, the shown means differ by the shown effect.
    level = fmean(evidence["less"]["values"])
    nudge = round(level, metric(outcome).decimals) - level
    picture = Picture(
        outcome,
        metric(outcome).label,
        [
            Group(
                f"Nights {label}",
                [v + nudge for v in evidence[side]["values"]],
                dates_from(evidence["start"], evidence[side]["days"]),
            )
            for side, label in zip(sides, labels, strict=True)
        ],
        outcomes.GOOD[outcome] if outcome in (outcomes.ASLEEP, outcomes.EFFICIENCY) else None,
        "Each dot is a night, with the weekday, drift and other habits evened out.",
    )
    return FindingText(
        title=f"{lever.change}: {short}",
        sentence=f"{gain.format(size)} {when} ({counts}).",
        action=_action(Hypothesis(lever, outcome), facts, units, choices),
        why_sure=why_sure(facts, evidence),
        picture=picture,
        statistics=statistics(lever, facts, evidence, units),
        tables=tables(lever, facts, evidence, units),
        other_outcomes=other_outcomes(facts, evidence, units),
    )


def _side(lever: Lever, facts: RuleFacts, side: SideName, units: Units) -> str:
    if is_tag(lever.habit) or (lever.all_or_none and not facts["less"]["mean"]):
        return "with" if side == "more" else "without"
    if metric(lever.habit).unit is Unit.SCALE:
        return f"after {metric(lever.habit).label.lower()} of about {facts[side]['mean']:.1f} out of 5"
    amount = lever_amount(lever, facts[side]["mean"], units)
    if lever.reading is HabitReading.OFF_USUAL:
        return f"about {amount} off"
    # "Nights at about 3 h" of screen time would read as the length of the nights.
    return f"{'at' if metric(lever.habit).night else 'after'} about {amount}"


def _action(pair: Hypothesis, facts: RuleFacts, units: Units, choices: Choices) -> str:
    """The lead's words where there are any. They are text, so only {target} is filled in."""
    lever, target = pair.lever, rule_target(facts)
    if target is None:
        return _WITH_A_DOCTOR
    action = choices.get(pair.key, SHIPPED).action or choices.get(lever.key, SHIPPED).action
    action = action or (lever.action_for_none if not target.value else "") or lever.action
    return action.replace("{target}", lever_amount(lever, target.value, units))
