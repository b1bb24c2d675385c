from celery import shared_task

from accounts.services import password_resets


@shared_task
def send_password_resets() -> None:
    password_resets.send_password_resets()
