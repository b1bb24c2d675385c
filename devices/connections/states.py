"""What the connections page says of each source."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from accounts.models import Member
from devices.connections.push import APPS
from devices.connections.sync import HISTORY
from devices.connections.vendors import VENDORS
from devices.models.connections import Connection, VendorKeys
from devices.sources import source_label
from devices.sources.home_assistant import SOURCE as HOME

SILENT = timedelta(days=3)  # a phone that has sent nothing for this long has probably stopped
PAUSED = "Paused while archived", "warning"
ABOUT_HOME = (
    "Reads your bedroom's temperature and humidity. If you choose, it also sets your thermostat, "
    "humidifier, light and sound by tonight's plan."
)

Connections = dict[str, tuple[Connection, date | None]]  # by source, each with the latest date of its data


@dataclass(frozen=True)
class ConnectionCard:
    source: str
    label: str
    about: str
    state: str
    tone: str  # a class of badge
    connection: Connection | None
    latest: date | None  # of its data
    live: bool  # it has a grant or a token
    set_up: bool = True
    busy: bool = False

    @property
    def slug(self) -> str:
        return self.source.replace("_", "-")


def vendor_cards(member: Member) -> list[ConnectionCard]:
    connections, with_keys = _connections_of(member), set(VendorKeys.objects.values_list("source", flat=True))
    return [
        _synced_card(member, connections, source, vendor.label, vendor.gives, source in with_keys)
        for source, vendor in VENDORS.items()
    ]


def home_card(member: Member) -> ConnectionCard:
    return _synced_card(member, _connections_of(member), HOME.name, HOME.label, ABOUT_HOME, set_up=True)


def phone_cards(member: Member) -> list[ConnectionCard]:
    connections = _connections_of(member)
    newest_token = dict(member.tokens.order_by("created_at").values_list("source", "created_at"))
    cards = []
    for source, app in APPS.items():
        connection, latest = connections.get(source, (None, None))
        live = source in newest_token
        state = _phone_state(connection, newest_token[source]) if live else ("Not connected", "")
        state = PAUSED if live and member.archived_at else state
        cards.append(
            ConnectionCard(source, source_label(source), app.phone, *state, connection, latest, live)
        )
    return cards


def _synced_card(
    member: Member, found: Connections, source: str, label: str, about: str, set_up: bool
) -> ConnectionCard:
    connection, latest = found.get(source, (None, None))
    live = bool(connection and connection.state != Connection.State.OFF)
    due = bool(connection and connection.due_at and connection.due_at <= timezone.now())
    busy = set_up and due and not member.archived_at
    state = _vendor_state(connection, busy) if set_up else ("Not set up", "")
    state = PAUSED if live and member.archived_at else state
    return ConnectionCard(source, label, about, *state, connection, latest, live, set_up, busy)


def _connections_of(member: Member) -> Connections:
    found = member.connections.annotate(latest=Max("batch__events__date"))
    return {connection.source: (connection, connection.latest) for connection in found}


def _vendor_state(connection: Connection | None, busy: bool) -> tuple[str, str]:
    if not connection or connection.state == Connection.State.OFF:
        return "Not connected", ""
    if connection.state == Connection.State.LOST:
        return "Needs reconnecting", "error"
    if not busy:
        return ("Will try again", "warning") if connection.error else ("Connected", "good")
    backfilling = connection.history_from and connection.history_from > timezone.localdate() - HISTORY
    return "Fetching your history" if backfilling else "Syncing", "good"


def _phone_state(connection: Connection | None, token_made: datetime) -> tuple[str, str]:
    """What came before the newest token was made says nothing of whether it works."""
    if connection and connection.error_at and connection.error_at >= token_made:
        return "Last push refused", "error"
    if not connection or not connection.synced_at or connection.synced_at < token_made:
        return "Waiting for the first push", "warning"
    return (
        ("Gone quiet", "warning") if connection.synced_at + SILENT < timezone.now() else ("Connected", "good")
    )
