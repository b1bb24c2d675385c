from celery import shared_task

from coaching.services import (
    bedroom,
    deliveries,
    digests,
    lost_connections,
    rankings,
    reminders,
    summaries,
    trials,
)
from coaching.services.turns import TURN_SECONDS


@shared_task
def send_deliveries() -> None:
    deliveries.send_deliveries()


@shared_task
def send_digests() -> None:
    digests.send_digests()


@shared_task
def rank_members() -> None:
    rankings.rank_everyone(TURN_SECONDS)


@shared_task
def refresh_summaries() -> None:
    summaries.refresh_summaries(TURN_SECONDS)


@shared_task
def tell_of_lost_connections() -> None:
    lost_connections.tell_of_lost_connections()


@shared_task
def send_reminders() -> None:
    reminders.send_reminders()


@shared_task
def advance_trials() -> None:
    trials.advance_trials()


@shared_task
def run_bedrooms() -> None:
    bedroom.run_bedrooms()
