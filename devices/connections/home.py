"""Connect a member's Home Assistant, choose its sensors, and disconnect it."""

from django.db import transaction
from django.utils import timezone

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Member
from devices.connections.feed import connection_to
from devices.connections.sealing import Unsealable, seal, unseal
from devices.connections.sync import sync_soon
from devices.models.connections import Connection
from devices.models.home import AllowedHost, Home
from devices.reading.vendors import Unauthorised
from devices.sources.home_assistant import SOURCE
from devices.sources.home_assistant.addresses import Address, Allowed, parse
from devices.sources.home_assistant.client import Client


def connect_home(*, member: Member, address: Address, token: str) -> Home:
    """Raises VendorError, and then changes nothing."""
    entities = Client(address, token, _allowed()).entities()
    return keep_home(member=member, address=address, token=token, entities=entities)


@transaction.atomic
def keep_home(*, member: Member, address: Address, token: str, entities: dict[str, dict[str, str]]) -> Home:
    """A new token for the same address keeps the member's choices. At another, ids mean other devices."""
    connection = connection_to(member, SOURCE.name)
    _restart(connection, state=Connection.State.ON, grant=seal(token), reviewed_on=timezone.localdate())
    Home.objects.filter(member=member).exclude(address=str(address)).delete()
    return Home.objects.update_or_create(
        member=member, connection=connection, address=str(address), defaults={"entities": entities}
    )[0]


@transaction.atomic
def choose_sensors(*, home: Home, sensors: dict[str, str]) -> None:
    """The days that Home Assistant still holds are read again, which mends a wrong choice."""
    _restart(home.connection)
    Home.objects.filter(pk=home.pk).update(sensors=sensors, read_from=None)
    sync_soon(home.connection)


@transaction.atomic
def disconnect_home(*, connection: Connection) -> None:
    note_revoked(connection, Revoked.GRANT)
    _restart(connection, state=Connection.State.OFF, grant="", due_at=None)
    Home.objects.filter(connection=connection).delete()


def client_for(home: Home) -> Client:
    """A refused token is not sent again, because Home Assistant can ban an address for that."""
    if home.connection.state == Connection.State.ON:
        try:
            return Client(parse(home.address), unseal(home.connection.grant), _allowed())
        except Unsealable:
            pass
    raise Unauthorised("needs a new token. Connect again to carry on.")


def _allowed() -> Allowed:
    return set(AllowedHost.objects.values_list("host", "port"))


def _restart(connection: Connection, **fields: object) -> None:
    """Moving `free_at` takes the lease from any sync that is under way."""
    now = timezone.now()
    fresh = {"free_at": now, "due_at": now, "attempts": 0, "error": "", "error_at": None, "remarks": []}
    Connection.objects.filter(pk=connection.pk).update(**fresh | fields)
