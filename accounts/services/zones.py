"""A change of time zone holds from a moment on, and leaves earlier dates in the zones that they had."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import check_timezone, lock_member, mark_changed
from accounts.zones import FormerZones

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
    mark_changed(Member.objects.filter(pk=member.pk, revision__gt=0))  # another day may now be the last


@transaction.atomic
def choose_zone(*, member: Member, zone: str) -> None:
    """On joining, or under Settings. With no past to keep, it puts a wrong zone right for every date."""
    current = lock_member(member.pk)
    if zone != current.timezone:
        has_past = current.former_zones or current.days.exists() or current.entries.exists()
        keeps_past = has_past and not _never_chosen(current)
        move_to_zone(member=member, zone=zone, since=None if keeps_past else ALWAYS)


@transaction.atomic
def adopt_zones(*, member: Member, stays: FormerZones) -> None:
    """From their download. The zone that they chose here stays, and so does a list that they began here."""
    current = lock_member(member.pk)
    if not stays or current.former_zones or len(stays) > MOST_MOVES:
        return
    last, until, *_ = stays[-1]
    member.timezone = last if _never_chosen(current) else current.timezone
    member.former_zones = list(stays[:-1])
    if last != member.timezone:
        member.former_zones.append([last, until])
    member.save(update_fields=["timezone", "former_zones"])


def _never_chosen(member: Member) -> bool:
    return member.timezone == "UTC" and not hasattr(member, "consent")


def _midday(day: date, *zones: ZoneInfo) -> datetime:
    """Once both clocks have reached noon, so that the night before and the night after each stay whole."""
    return max(datetime.combine(day, time(12), zone).astimezone(UTC) for zone in zones)
