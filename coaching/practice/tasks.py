from celery import shared_task

from coaching.practice.services import backlogs


@shared_task
def count_backlogs() -> None:
    backlogs.count_backlogs()
