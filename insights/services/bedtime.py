from django.db import transaction

from accounts.models import Member
from accounts.services.members import lock_member
from insights.models.bedtime import BedtimeEstimate
from insights.selectors.open_nights import estimate_open_nights
from insights.services.memos import kept_memo

METHOD_VERSION = 1  # raise it, and that of `study`, when the same nights give other estimates


def refresh_bedtime_estimates(member: Member) -> None:
    """Store an estimate for each night that has a wake time and no bedtime, and drop all others."""
    with kept_memo(member, "bedtime", METHOD_VERSION) as memo:
        found = {(day, one.bedtime, one.low, one.high) for day, one in estimate_open_nights(member, memo)}
    stored = BedtimeEstimate.objects.filter(member=member)
    if found == set(stored.values_list("date", "bedtime", "low", "high")):
        return
    rows = [
        BedtimeEstimate(member=member, date=day, bedtime=bedtime, low=low, high=high)
        for day, bedtime, low, high in sorted(found)
    ]
    with transaction.atomic():
        # If the member changed meanwhile, these are stale and another run is owed.
        if lock_member(member.pk).revision == member.revision:
            stored.delete()
            BedtimeEstimate.objects.bulk_create(rows)
