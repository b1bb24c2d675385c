from celery import shared_task

from coaching.weeks import services


@shared_task
def draft_due_weeks() -> None:
    services.draft_due_weeks()
