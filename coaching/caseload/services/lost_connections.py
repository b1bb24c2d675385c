"""When a vendor no longer honours a grant, ask the member to connect again, and tell their coach."""

from django.db.models import QuerySet
from django.urls import reverse

from accounts.selectors import active_members, coach_of
from accounts.sweeps import sweep
from coaching.notices.services.notify import notify
from devices.models.connections import Connection


def lost_connections() -> QuerySet[Connection]:
    return Connection.objects.filter(state=Connection.State.LOST)


def mark_of(connection: Connection) -> str:
    """Names one loss, so that it is told once and a later loss is news again."""
    return f"lost:{connection.pk}:{connection.error_at:%Y%m%d%H%M%S}"


def tell_of_lost_connections() -> None:
    sweep(lost_connections().filter(member__in=active_members()).select_related("member__user"), _tell)


def _tell(connection: Connection) -> None:
    member, key = connection.member, mark_of(connection)
    if member.user:
        notify(user=member.user, purpose="connection", path=reverse("connections"), key=key)
    if (coach := coach_of(member)) and coach != member.user:
        path = reverse("member", args=[member.pk])
        notify(user=coach, purpose="member_connection", path=path, key=key, about=member)
