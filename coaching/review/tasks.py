from celery import shared_task

from coaching.review.services import usefulness


@shared_task
def refit_usefulness() -> None:
    usefulness.refit_usefulness()
