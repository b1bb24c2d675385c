"""What a member's pages lead with."""

from collections.abc import Collection, Sequence

from accounts.kinds import Kind
from accounts.models import Member
from coaching.goals.selectors import goal_metrics, goal_subjects
from devices.own_measures import is_own, why_closed


def leading(member: Member, kinds: Kind, usual: Sequence[str], recorded: Collection[str]) -> list[str]:
    """Of what they record: their goals, then the practice's own measures, then a page's usual ones."""
    own = sorted(name for name in recorded if is_own(name) and not why_closed(name))
    names = dict.fromkeys((*goal_subjects(member, kinds), *own, *usual))
    if "exercise_minutes" in recorded and "training_load" not in goal_metrics(member, kinds):
        names.pop("training_load", None)  # it leaves out unrated sessions, which Training allows for
    return [name for name in names if name in recorded]
