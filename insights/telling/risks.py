"""A rule about a yes/no outcome, told as a risk."""

from fractions import Fraction

from devices.metrics import is_yes_no, metric
from devices.units import Units
from insights.catalogue.levers import Lever
from insights.catalogue.outcomes import BETTER
from insights.catalogue.phrases import in_a_sentence, lever_amount
from insights.facts import Risk, RuleFacts, SideName, better_and_worse


def risk_sentence(lever: Lever, facts: RuleFacts, risk: Risk, units: Units) -> str:
    """Such as "Migraine began after 1 in 3 short nights, and 1 in 12 others", with the counts behind it."""
    better, worse = better_and_worse(lever.healthy)
    is_wanted = BETTER[facts["outcome"]] > 0
    likelier, rest = (better, worse) if is_wanted else (worse, better)
    (count, days), (other_count, other_days) = ((risk[s], facts[s]["nights"]) for s in (likelier, rest))
    named, exactly = _days(lever, likelier, risk["cut"], units), ""
    if lever.key == "sleep":
        named, exactly = "short nights" if likelier == "less" else "longer nights", f" {named}"
    return (
        f"{metric(facts['outcome']).label} {'came' if is_wanted else 'began'} after "
        f"{how_often(count, days)} {named}, and {how_often(other_count, other_days)} others "
        f"({count} of {days}{exactly}, against {other_count} of {other_days})."
    )


def how_often(count: int, days: int) -> str:
    share = count / days
    if not count:
        return "none of the"
    if share >= 0.9:
        return "all the" if count == days else "nearly all"
    if share < 0.29:
        return f"1 in {round(1 / share)}"
    near = Fraction(count, days).limit_denominator(5)
    return f"{near.numerator} in {near.denominator}"


def _days(lever: Lever, side: SideName, cut: float, units: Units) -> str:
    habit, amount = metric(lever.habit), lever_amount(lever, cut, units)
    name = in_a_sentence(habit.label)
    if is_yes_no(lever.habit):
        return f"days {'with' if side == 'more' else 'without'} “{name}”"
    if lever.is_a_time:
        return f"nights with bed {'after' if side == 'more' else 'by'} {amount}"
    if cut == 0 and habit.low == 0:
        return f"days {'with' if side == 'more' else 'without'} {name}"
    bound = f"over {amount}" if side == "more" else f"{amount} or less"
    if lever.key == "sleep":
        return f"nights of {bound}"
    unit = "nights" if habit.night else "days"
    return f"{unit} with {bound}" if habit.noun == name else f"{unit} with {name} of {bound}"
