from celery import shared_task

from accounts.services import invitations, password_resets


@shared_task
def send_password_resets() -> None:
    password_resets.send_password_resets()


@shared_task
def send_invitations() -> None:
    invitations.send_invitations()
