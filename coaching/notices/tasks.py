from celery import shared_task

from coaching.notices.services import deliveries


@shared_task
def send_deliveries() -> None:
    deliveries.send_deliveries()
