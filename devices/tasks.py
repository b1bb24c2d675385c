from celery import shared_task

from devices.connections import home_sync, sync
from devices.services import days, roster, uploads


@shared_task
def read_uploads() -> None:
    uploads.read_uploads()


@shared_task
def catch_up_days() -> None:
    days.catch_up_days()


@shared_task
def finish_days() -> None:
    days.finish_days()


@shared_task
def clear_abandoned_uploads() -> None:
    uploads.clear_abandoned_uploads()


@shared_task
def sync_connections() -> None:
    sync.sync_connections()
    home_sync.sync_homes()


@shared_task
def tag_shifts() -> None:
    roster.tag_all_shifts()
