from typing import Any

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read, read_standing
from devices.own_measures import own_measures


def tracked_measures(member: Member) -> list[str]:
    """The practice's own measures in use that the member is asked or has recorded. It ignores consent."""
    if not (in_use := [name for name, own in own_measures().items() if not own.retired]):
        return []
    names = {name for name, _, _ in askings_of(member)}
    if unasked := tuple(name for name in in_use if name not in names):
        names.update(*_days_with(member, unasked))
    return [name for name in in_use if name in names]


@read_standing
def askings_of(member: Member) -> QuerySet[Any, tuple[str, int, bool]]:
    return member.askings.values_list("measure__name", "every", "declined")


@read
def _days_with(member: Member, names: tuple[str, ...]) -> QuerySet[Any, Any]:
    return member.days.filter(values__has_any_keys=names).values_list("values", flat=True)
