"""A lead gives failed background work another go."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.leases import enqueue_on_commit
from devices.models import Import
from devices.uploads import waiting_files
from insights.models import Mined


def can_retry(batch: Import) -> bool:
    """Files are kept, for a day, only where the fault was Cairn's own."""
    return waiting_files.exist(batch.folder)


def retry_imports(imports: QuerySet[Import]) -> int:
    kept = Import.objects.filter(pk__in=[b.pk for b in imports if can_retry(b)], state=Import.State.FAILED)
    count = kept.update(
        state=Import.State.READING, outcome={}, progress=0, attempts=0, free_at=timezone.now()
    )
    enqueue_on_commit("devices.tasks.read_uploads")
    return count


def retry_mining(mined: QuerySet[Mined]) -> int:
    count = mined.update(attempts=0, free_at=timezone.now())
    enqueue_on_commit("insights.tasks.mine_changed")
    return count
