from celery import shared_task

from coaching.diary.services import reminders


@shared_task
def remind_to_check_in() -> None:
    reminders.remind_to_check_in()
