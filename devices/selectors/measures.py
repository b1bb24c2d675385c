from accounts.models import Member
from devices.own_measures import own_measures


def tracked_measures(member: Member) -> list[str]:
    """The practice's own measures in use that the member is asked or has recorded. It ignores consent."""
    if not (in_use := [name for name, own in own_measures().items() if not own.retired]):
        return []
    recorded = member.days.filter(values__has_any_keys=in_use).values_list("values", flat=True)
    names = set(member.askings.values_list("measure__name", flat=True)).union(*recorded)
    return [name for name in in_use if name in names]
