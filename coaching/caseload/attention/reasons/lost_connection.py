from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.caseload.services.lost_connections import lost_connections, mark_of
from devices.connections.vendors import VENDORS
from devices.sources import source_label


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for connection in _lost(list(caseload.members)):
        source = connection.source
        label = VENDORS[source].label if source in VENDORS else source_label(source)
        text = f"{label} has stopped sending their data. They need to reconnect."
        yield Reason(connection.member_id, Weight.DUE, text, (mark_of(connection),))


@read
def _lost(members: list[int]) -> QuerySet[Any, Any]:
    return lost_connections().filter(member__in=members)
