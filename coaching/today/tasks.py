from celery import shared_task

from coaching.today import services


@shared_task
def announce_the_week() -> None:
    services.announce_the_week()
