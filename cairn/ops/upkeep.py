"""The jobs by which a practice looks after itself."""

from celery import shared_task
from django.core.cache import cache

from accounts.forgotten import write_record
from accounts.leases import enqueue_on_commit
from accounts.refusal import Refused
from cairn.ops.set_up import ADDRESS, BACKUPS, EMAIL, tell_leads_of_failures
from devices.reading.scratch import clear_abandoned_scratch

ASKED, UNDER_WAY = "backup:asked", "backup:under-way"
HOUR = 3600


@shared_task
def tidy() -> None:
    clear_abandoned_scratch()
    tell_leads_of_failures()
    write_record()


def ask_for_backup() -> None:
    cache.set(ASKED, True, HOUR)
    enqueue_on_commit("cairn.ops.upkeep.back_up_if_asked")


def backup_is_coming() -> bool:
    return bool(cache.get_many([ASKED, UNDER_WAY]))


@shared_task
def back_up_if_asked() -> None:
    if cache.get(ASKED) and cache.delete(ASKED):
        _back_up()


def back_up_nightly() -> None:
    if BACKUPS.is_set_up() and not _back_up():
        raise Refused("The backup failed.")  # so that it stays owed


def note_backup_cut_short() -> None:
    BACKUPS.note(ok=False, text="It did not finish within an hour. Cairn may have run out of memory.")
    tell_leads_of_failures()


def check_address_and_email() -> None:
    failed = [part for part in (ADDRESS, EMAIL) if part.is_set_up() and not part.test()]
    if failed:
        tell_leads_of_failures()


def _back_up() -> bool:
    cache.set(UNDER_WAY, True, HOUR)
    try:
        return BACKUPS.test()
    finally:
        cache.delete(UNDER_WAY)
        tell_leads_of_failures()
