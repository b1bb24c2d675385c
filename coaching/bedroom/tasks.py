from celery import shared_task

from coaching.bedroom.services import sweep


@shared_task
def run_bedrooms() -> None:
    sweep.run_bedrooms()
