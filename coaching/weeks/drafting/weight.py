"""Weight in a review. It is told only to someone whose goal it is, and no loss is ever urged or praised."""

from coaching.goals.safety import FASTEST_LOSS
from coaching.weeks.drafting.week import Week
from coaching.weight.selectors import WeightTrend, is_too_fast, moves
from insights.methods.weight import WEIGHT


def weight_lines(week: Week) -> list[str]:
    if not (weight := _if_weighed(week)):
        return []
    told = any(each.goal.metric == WEIGHT for each in week.progress)
    lines = [] if told else [f"Your weight trend is {weight.level}."]
    return [*lines, weight.rate] if weight.weekly else lines


def weight_warnings(week: Week) -> list[str]:
    if not (weight := _if_weighed(week)) or not is_too_fast(weight.weekly):
        return []
    most = week.units.difference(WEIGHT, FASTEST_LOSS)
    return [f"Up to {most} a week is advised, and this is faster. Tell me how you are eating and feeling."]


def at_target_weight(week: Week) -> list[str]:
    """It comes before other advice, or they would be told to carry on past it."""
    met = any(each.goal.metric == WEIGHT and each.met for each in week.progress)
    if met and _if_weighed(week):
        return ["You are at your target. Tell me what would help you to stay there."]
    return []


def weight_step(week: Week) -> str:
    if not (weight := _if_weighed(week)):
        return "Weigh yourself on two or more mornings next week, so that we can see the trend."
    progress = next((each for each in week.progress if each.goal.metric == WEIGHT), None)
    if not progress:
        return "Let us agree on a target and a pace for your goal. Tell me what you have in mind."
    if not (rate := weight.weekly):
        return "Keep weighing yourself on two or more mornings a week. The pace shows after two weeks."
    if moves(rate) == progress.direction:
        return "Your trend is heading for your goal. Keep to what you are doing, and tell me if it gets hard."
    return "Tell me about the meals and activity of a usual day, and we will choose one change together."


def _if_weighed(week: Week) -> WeightTrend | None:
    """A trend that ends before the week says nothing of it."""
    return week.weight if week.weight and week.weight.until >= week.first else None
