"""Follow-ups and experiments in words and pictures, in the member's units."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.template.defaultfilters import pluralize
from django.utils.formats import date_format

from accounts.kinds import Kind
from accounts.models import User
from coaching.advice.models import Recommendation
from coaching.advice.selectors.outcomes import SERVED_BY_EXERCISE
from coaching.goals.selectors import Progress, progress_seen
from coaching.trials.models import Experiment, Followed, FollowUp, Pause
from coaching.trials.selectors.follow_ups import adherence_to, stretch_of
from coaching.trials.selectors.stretch import pauses_during
from devices.metrics import is_yes_no, metric
from devices.selectors import units_of
from devices.selectors.charts import Chart
from devices.selectors.schedule import schedules_of
from devices.units import Units
from insights.catalogue.levers import Lever, lever_of
from insights.catalogue.outcomes import OUTCOMES
from insights.catalogue.phrases import lever_amount
from insights.drafts import Json
from insights.methods.trials.adherence import RISE, Adherence
from insights.methods.trials.effect import Verdict
from insights.methods.trials.follow_up import HISTORY
from insights.telling.pictures import chart_of
from insights.telling.trials import change_words, interval_words, nights_picture

SINCE = {"earlier": "Earlier weeks", "lead_up": "The fortnight before", "since": "Since the advice"}
ARMS = {"change": "The change", "usual": "Life as usual"}
SLIP = 0.15  # of the habit's earlier average, chosen by judgement
_CHANGED = {True: "The habit changed", False: "Little change", None: "Too few days to tell"}


@dataclass(frozen=True)
class Moved:
    """One outcome."""

    label: str
    change: str  # empty, like the next two, where there were too few nights
    interval: str
    plain: str
    same: bool  # whether the change rounds to nothing
    has_history: bool
    chart: Chart | None
    by_phase: bool  # whether the menstrual cycle was allowed for
    some_days: bool  # whether only the weekdays that the advice was for were compared


@dataclass(frozen=True)
class HabitKept:
    """One recommendation's adherence."""

    part: Followed
    changed: str
    before: str
    after: str


def moved(outcome: str, found: Json, groups: Mapping[str, str], units: Units) -> Moved:
    effect, plain = found["effect"], found.get("plain")
    nights = {label: found[key] for key, label in groups.items()}
    unit = "day" if OUTCOMES[outcome].next_day else "night"
    chart = chart_of(nights_picture(outcome, nights, f"Each dot is a {unit}, as it was recorded."), units)
    return Moved(
        metric(outcome).label,
        change_words(outcome, effect["size"], units) if effect else "",
        interval_words(outcome, effect, units) if effect else "",
        "" if plain is None else change_words(outcome, plain, units),
        bool(effect) and units.difference(outcome, effect["size"]) == units.difference(outcome, 0),
        found.get("has_history", True),
        chart if chart["groups"] else None,
        found.get("by_phase", False),
        found.get("some_days", False),
    )


def adherence_words(days: Json, lever: Lever, units: Units) -> str:
    if not days["known"]:
        return "not recorded"
    words = f"on target on {days['kept']} of {days['known']} known days"
    if days["doubtful"]:
        words += f" (on {days['doubtful']} more, the data cannot tell)"
    # A load's mean is of all days, while only those after a hard one are counted.
    if days["mean"] is None or is_yes_no(lever.habit) or lever.spaces_out:
        return words
    return f"{words}, with an average of {lever_amount(lever, days['mean'], units)}"


def habits_of(follow_up: FollowUp, today: date) -> list[HabitKept]:
    """As frozen with the verdict, or else up to yesterday."""
    last, units = min(today - timedelta(1), follow_up.end), units_of(follow_up.member)
    stretch, rows = None if follow_up.verdict else stretch_of(follow_up, last), []
    for part in follow_up.parts.select_related("recommendation__member"):
        found = adherence_to(part, stretch) if stretch else part.adherence
        lever = lever_of(part.recommendation.lever, part.recommendation.direction)
        before, after = (adherence_words(found[side], lever, units) for side in ("before", "after"))
        rows.append(HabitKept(part, _change_label(found, lever), before, after))
    return rows


def goals_served(follow_up: FollowUp, viewer: User) -> list[Progress]:
    """As they stood at its end, for advice that is judged by its habit alone."""
    if not follow_up.parts.filter(outcome="").exists():
        return []
    goals = progress_seen(follow_up.member, viewer, follow_up.end)
    served = (each for each in goals if each.goal.metric in SERVED_BY_EXERCISE)
    return [each for each in served if each.goal.set_on and each.goal.set_on <= follow_up.end]


def _change_label(found: Json, lever: Lever) -> str:
    before, after = Adherence(**found["before"]), Adherence(**found["after"])
    if found["changed"] is False and _slipped(before, after, lever):
        return "The habit went the other way"
    if before.share is None and found["changed"] is not None:  # nobody knows whether that is a change
        return "Mostly kept" if found["changed"] else "Mostly not kept"
    return _CHANGED[found["changed"]]


def _slipped(before: Adherence, after: Adherence, lever: Lever) -> bool:
    """Fewer days on target, or an average that is clearly further from it."""
    if before.share is not None and after.share is not None and before.share - after.share >= RISE:
        return True
    if before.mean is None or after.mean is None or lever.spaces_out:  # more training is no slip
        return False
    return lever.healthy * (before.mean - after.mean) > SLIP * abs(before.mean)


def follow_up_flags(follow_up: FollowUp) -> list[str]:
    member, start, end = follow_up.member, follow_up.start, follow_up.end
    earliest = start - timedelta(weeks=4)
    flags = [
        _marked(pause)
        for pause in pauses_during(member, start - timedelta(HISTORY), end)
        # Medication can move every night after it, so it matters anywhere in the weeks that are compared.
        if pause.reason == Pause.Reason.MEDICATION or (pause.last or end) >= earliest
    ]
    flags += _left_out(follow_up)
    since, began, until = (
        datetime.combine(day, time(), member.zone) for day in (earliest, start, end + timedelta(1))
    )
    others = (
        member.recommendations.filter(released_at__gte=since, released_at__lt=until)
        .exclude(followed__follow_up=follow_up)
        .exclude(response=Recommendation.Response.DECLINED)
    )
    if others.exclude(withdrawn_at__lt=began).exists():
        flags.append("Other advice was new in these weeks, or just before them.")
    scheduled = (each.first <= end and (each.last or end) >= earliest for each in schedules_of(member))
    if Kind.SLEEP in member.analysed_kinds and any(scheduled):
        flags.append("A sleep schedule ran in these weeks, or just before. It changes the nights by itself.")
    if member.experiments.filter(start__lte=end, end__gte=start).exists():
        flags.append("An experiment ran in these weeks too.")
    return flags


def experiment_flags(experiment: Experiment) -> list[str]:
    """Other advice falls on both arms alike, so it is no reason for doubt."""
    if not experiment.start or not experiment.end:
        return []
    flags = [_marked(pause) for pause in pauses_during(experiment.member, experiment.start, experiment.end)]
    flags += _left_out(experiment)
    if experiment.verdict == Verdict.NO_SIGN and experiment.result["changed"] is False:
        flags.append("The habit was hardly nearer its aim with the change, so that was not really tried.")
    return flags


def _left_out(trial: FollowUp | Experiment) -> list[str]:
    """Frozen with the verdict, so that removing a mark cannot hide it."""
    nights = trial.result.get("left_out")
    return [f"This result leaves out {nights} night{pluralize(nights)}."] if nights else []


def _marked(pause: Pause) -> str:
    until = f" to {date_format(pause.last)}" if pause.last else ""
    lasting = (
        " It may have moved the nights that followed." if pause.reason == Pause.Reason.MEDICATION else ""
    )
    return f"{pause.get_reason_display()} was marked from {date_format(pause.first)}{until}.{lasting}"
