"""What is done once a night. A job stays owed until it has finished, so one that fails is made up."""

import logging
from datetime import timedelta

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.core.cache import cache
from django.utils import timezone

from cairn.ops.upkeep import back_up_nightly, check_address_and_email, note_backup_cut_short
from cairn.sent_forms import prune_sent_forms
from coaching.notices.services.notify import prune_notices
from insights.services.mining import refit_practice
from insights.services.routines import train_routines

logger = logging.getLogger(__name__)

BEGINS = timedelta(hours=3)  # on the practice's clock
HOUR = timedelta(hours=1)
JOBS = (
    back_up_nightly,
    check_address_and_email,
    train_routines,
    refit_practice,
    prune_notices,
    prune_sent_forms,
    SessionStore.clear_expired,
)


@shared_task
def run_nightly() -> None:
    """The cache is a table that every process shares. No job does harm if it runs twice."""
    now = timezone.localtime()
    night = (now - BEGINS).date()
    # Compared for equality and by distance, so that what a wrong clock noted holds nothing up.
    owed = [job for job in JOBS if cache.get(f"nightly:{job.__name__}") != night]
    if not owed or abs(now - cache.get("nightly:tried", now - HOUR)) < HOUR:
        return
    cache.set("nightly:tried", now, None)
    # A job whose worker was killed, as for want of memory, could not say so. It may be again, so goes last.
    if cut_short := cache.get("nightly:running"):
        logger.error("The nightly job %s did not finish, and is tried again.", cut_short)
        cache.set("nightly:failed", [cut_short], None)
        if cut_short == back_up_nightly.__name__:
            note_backup_cut_short()
    failed = []
    for job in sorted(owed, key=lambda job: job.__name__ == cut_short):
        cache.set("nightly:running", job.__name__, None)
        try:
            job()
        except Exception:
            logger.exception("The nightly job %s failed, and is tried again in an hour.", job.__name__)
            failed.append(job.__name__)
        else:
            cache.set(f"nightly:{job.__name__}", night, None)
    cache.delete("nightly:running")
    cache.set("nightly:failed", failed, None)


def failing() -> bool:
    return bool(cache.get("nightly:failed"))
