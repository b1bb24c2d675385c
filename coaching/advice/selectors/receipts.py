"""How far a recommendation has come: sent, read, answered."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, OuterRef, Subquery

from coaching.advice.models import Recommendation
from coaching.notices.models import Delivery
from coaching.notices.purposes import Channel


@dataclass(frozen=True)
class DeliveryProgress:
    label: str
    read_at: datetime | None
    email: str  # what became of the email, in words


def progress(recommendations: Iterable[Recommendation]) -> dict[int, DeliveryProgress]:
    """By primary key, in one query. To press a button under it or to write there is to answer."""
    email = Delivery.objects.filter(
        notice__recommendation=OuterRef("pk"), notice__purpose="recommendation", channel=Channel.EMAIL
    )
    rows = Recommendation.objects.filter(pk__in=[sent.pk for sent in recommendations]).annotate(
        wrote=Exists(Recommendation.objects.filter(pk=OuterRef("pk"), messages__from_member=True)),
        email=Subquery(email.values("state")[:1]),
    )
    found = {}
    for pk, response, wrote, read_at, state in rows.values_list(
        "pk", "response", "wrote", "receipt__read_at", "email"
    ):
        stages = {"Answered": response or wrote, "Read": read_at}
        label = next((name for name, reached in stages.items() if reached), "Sent")
        found[pk] = DeliveryProgress(
            label, read_at, str(Delivery.State(state or Delivery.State.DROPPED).label)
        )
    return found
