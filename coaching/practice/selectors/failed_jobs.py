"""Background work that went wrong, for the lead to try again."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.selectors import active_members
from coaching.notices.models import Delivery
from devices.models import Import
from insights.models import Mined
from insights.services.mining import owed_mining


def failed_imports() -> QuerySet[Import]:
    """Those that no later import of the member's has made up for."""
    later = Import.objects.filter(member=OuterRef("member"), pk__gt=OuterRef("pk"), state=Import.State.DONE)
    failed = Import.objects.filter(state=Import.State.FAILED, member__in=active_members())
    made_up_for = Exists(later.exclude(folder=""))
    return failed.exclude(made_up_for).select_related("member").defer("outcome", "repeats")


def failed_mining() -> QuerySet[Mined]:
    """A failure puts the next try off for longer than any worker holds a row."""
    put_off = owed_mining().filter(free_at__gt=timezone.now() + Mined.LEASE)
    return put_off.select_related("member").defer("summary").order_by("free_at")


def failed_deliveries() -> QuerySet[Delivery]:
    """Those that Cairn has given up on, newest first."""
    return Delivery.objects.filter(state=Delivery.State.FAILED).select_related("notice__user").order_by("-pk")
