from celery import shared_task

from coaching.trials.services import progress


@shared_task
def advance_trials() -> None:
    progress.advance_trials()
