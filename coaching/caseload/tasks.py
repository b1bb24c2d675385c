from celery import shared_task

from coaching.caseload.services import digests, lost_connections, summaries

# Summaries hold no lease. A turn ends before the next begins, so two workers seldom take the same members.
TURN_SECONDS = 4


@shared_task
def send_digests() -> None:
    digests.send_digests()


@shared_task
def refresh_summaries() -> None:
    summaries.refresh_summaries(TURN_SECONDS)


@shared_task
def tell_of_lost_connections() -> None:
    lost_connections.tell_of_lost_connections()
