"""A change of time zone holds from a moment on, and leaves earlier dates in the zones that they had."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import check_timezone, lock_member

ALWAYS = date.min
MOST_MOVES = 2000


@transaction.atomic
def move_to_zone(*, member: Member, zone: str, since: date | None = None) -> None:
    """From now, or from the middle of the day `since`, in place of any move after that."""
    check_timezone(zone)
    current, now = lock_member(member.pk), timezone.now()
    if since and since > now.astimezone(ZoneInfo(zone)).date():
        raise Refused("That date has not come yet.")
    former = []
    if since != ALWAYS:
        at = min(now, _midday(since, ZoneInfo(zone), current.zone)) if since else now
        former = [stay for stay in current.former_zones if datetime.fromisoformat(stay[1]) < at]
        left = [*current.former_zones, [current.timezone]][len(former)][0]
        if left != zone:
            nights = current.days.filter(values__has_key="wake_time").order_by("-date")
            last_night = [] if since else [night.date.isoformat() for night in nights[:1]]
            former.append([left, at.astimezone(UTC).isoformat(), *last_night])
    if len(former) > MOST_MOVES:
        raise Refused(f"Cairn keeps at most {MOST_MOVES:,} changes of time zone.")
    member.timezone, member.former_zones = zone, former
    member.save(update_fields=["timezone", "former_zones"])


@transaction.atomic
def choose_zone(*, member: Member, zone: str) -> None:
    """On joining, or under Settings. With no past to keep, it puts a wrong zone right for every date."""
    current = lock_member(member.pk)
    if zone != current.timezone:
        never_chosen = current.timezone == "UTC" and not hasattr(current, "consent")
        has_past = current.former_zones or current.days.exists() or current.entries.exists()
        move_to_zone(member=member, zone=zone, since=None if has_past and not never_chosen else ALWAYS)


def _midday(day: date, *zones: ZoneInfo) -> datetime:
    """Once both clocks have reached noon, so that the night before and the night after each stay whole."""
    return max(datetime.combine(day, time(12), zone).astimezone(UTC) for zone in zones)
