"""Which of the optional pages have anything for a member, so that no menu leads to an empty one."""

from accounts.kinds import Kind
from accounts.models import Member
from coaching.goals.levels import TRAINING
from coaching.goals.selectors import recorded_lately
from coaching.routines.selectors.screening import approval
from devices.metrics import kinds_of
from devices.own_measures import own_measures
from devices.selectors import latest_with
from insights.models.routines import Routine


def pages_in_use(member: Member, kinds: Kind) -> dict[str, bool]:
    """By the name of their tab. Even an entry in a menu tells of data, so it keeps to `kinds`."""
    active = Kind.ACTIVITY in kinds
    has_routine = Routine.objects.filter(member=member).exclude(day_kinds={})
    return {
        "training": active and bool(latest_with.first(member, TRAINING)),
        "routine": active and (bool(approval()) or has_routine.exists()),
        # It is also where scores are hidden, and HRV is one.
        "good_nights": bool(kinds_of(recorded_lately(member, kinds)) & (Kind.SLEEP | Kind.RECOVERY)),
        "measures": bool(own_measures()),
    }
