from celery import shared_task

from coaching.groups import services


@shared_task
def deliver_copies() -> None:
    services.deliver_copies()
