"""What a follow-up judges advice by."""

from coaching.advice.models import Recommendation
from coaching.goals.selectors import first_recorded, goal_subjects
from devices.metrics import DISTANCES, metric
from insights.catalogue.levers import lever_of
from insights.catalogue.outcomes import ASLEEP
from insights.catalogue.topics import suggested_topic
from insights.methods.weight import WEIGHT

# Four weeks cannot show what advice did to these, so a follow-up only shows them beside the habit.
SERVED_BY_EXERCISE = (WEIGHT, *DISTANCES)


def judged_by(advice: Recommendation) -> str:
    """An outcome, or '' for the habit alone. Advice from a finding is for that finding's outcome."""
    if not advice.basis and suggested_topic(advice.habit).key in ("exercise", "steps"):
        goals = goal_subjects(advice.member, advice.member.analysed_kinds)
        if set(goals) & set(SERVED_BY_EXERCISE) and not any(metric(name).night for name in goals):
            return ""
    if advice.basis and advice.outcome:
        return advice.outcome
    lever = lever_of(advice.lever, advice.direction)
    likeliest = (name for name in (*lever.likeliest, ASLEEP, *lever.outcomes) if name in lever.outcomes)
    ranked = [name for name in (advice.outcome, *likeliest) if name]
    return first_recorded(advice.member, advice.member.analysed_kinds, ranked)
