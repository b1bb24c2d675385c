"""Results in words. Only an experiment's may say "causes"."""

from collections.abc import Mapping

from devices.metrics import Unit, metric
from devices.units import Units
from insights.catalogue.experiments import WINDING_DOWN
from insights.catalogue.levers import Lever
from insights.catalogue.outcomes import BETTER, LATENCY
from insights.catalogue.phrases import in_a_sentence
from insights.drafts import Json
from insights.methods.trials.effect import Verdict
from insights.telling.finding_text import Group, Picture
from insights.telling.targets import aim

# By verdict: a headline, and what it means.
FOLLOW_UP = {
    Verdict.HELPED: (
        "It seems to have helped",
        "The nights since are better than the usual ups and downs explain. Other things may play a part.",
    ),
    Verdict.WORSE: ("The nights have been worse", "That may have nothing to do with the advice."),
    Verdict.MIXED: ("A mixed result", "One thing got better, and another worse."),
    Verdict.NO_SIGN: (
        "No sign that it helped",
        "The change is within the usual ups and downs. A few weeks can miss a real gain, though.",
    ),
    Verdict.FOLLOWED: (
        "The advice was followed",
        "Only the habit was checked. A few weeks cannot show what it did for a goal.",
    ),
    Verdict.NOT_FOLLOWED: (
        "The habit did not move towards the aim",
        "So these weeks say nothing about whether the advice works.",
    ),
    Verdict.TOO_EARLY: ("Too early to tell", "Too little has been recorded since the advice."),
    Verdict.CANNOT_TELL: ("Cairn cannot tell", "Too little was recorded to compare."),
}
EXPERIMENT = {
    Verdict.HELPED: "It works",
    Verdict.WORSE: "It makes things worse",
    Verdict.NO_SIGN: "No sign that it helps",
    Verdict.CANNOT_TELL: "Too few nights to tell",
}
_WAYS = {Unit.MINUTES: ("less", "more"), Unit.COUNT: ("fewer", "more")}


def outcome_name(outcome: str) -> str:
    return in_a_sentence(metric(outcome).label)


def what_is_judged(outcome: str) -> str:
    return f"The verdict is on {f'any change in {outcome_name(outcome)}' if outcome else 'the habit alone'}."


def change_words(outcome: str, gain: float, units: Units) -> str:
    """Such as "9 min less". `gain` has better as positive."""
    return f"{units.difference(outcome, gain)} {_way(outcome, gain)}"


def _way(outcome: str, gain: float) -> str:
    less, more = _WAYS.get(metric(outcome).unit, ("lower", "higher"))
    return more if gain * BETTER[outcome] > 0 else less


def interval_words(outcome: str, effect: Json, units: Units) -> str:
    low, high = (change_words(outcome, effect["size"] + side * effect["margin"], units) for side in (-1, 1))
    return f"from {low} to {high}"


def asked(lever: Lever, target: float, units: Units) -> str:
    """What the member is to do. Nobody can be assigned a level of stress."""
    return "a wind-down before bed" if lever.key in WINDING_DOWN else aim(lever, target, units)


def experiment_sentence(verdict: Verdict, change: str, outcome: str) -> str:
    name = outcome_name(outcome)
    if verdict is Verdict.CANNOT_TELL:
        return "Too few nights were recorded to compare the change with life as usual."
    if verdict is Verdict.NO_SIGN:
        return f"Aiming for {change} made no clear difference to your {name}. That does not rule one out."
    way = _way(outcome, 1 if verdict is Verdict.HELPED else -1)
    if outcome == LATENCY:
        way = "a shorter" if verdict is Verdict.HELPED else "a longer"
    return f"For you, aiming for {change} causes {way} {name}."


def nights_picture(outcome: str, groups: Mapping[str, Json], caption: str) -> Picture:
    shown = [Group(label, nights["values"], nights["dates"]) for label, nights in groups.items()]
    each = "night" if metric(outcome).night else "day"
    return Picture(outcome, f"{metric(outcome).label}, {each} by {each}", shown, caption=caption)


def length_words(days: int) -> str:
    weeks, rest = divmod(days, 7)
    return f"{weeks} weeks" + (f" and {rest} day{'s' if rest > 1 else ''}" if rest else "")
