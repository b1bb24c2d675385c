"""The Celery app and its schedule.

The database says what work is owed, and a message only rings the bell: no task takes an argument. Each one
claims whatever is owed, so ringing them all on a schedule is the sweep that makes up for a lost message.
"""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cairn.settings")

SWEEP_SECONDS = {
    "accounts.tasks.send_password_resets": 30,
    "accounts.tasks.send_invitations": 30,
    "devices.tasks.read_uploads": 5,
    "devices.tasks.catch_up_days": 60,
    "devices.tasks.finish_days": 600,
    "devices.tasks.clear_abandoned_uploads": 3600,
    "devices.tasks.sync_connections": 15,
    "devices.tasks.tag_shifts": 600,
    "insights.tasks.mine_changed": 3,
    "coaching.caseload.tasks.refresh_summaries": 5,
    "coaching.review.tasks.refit_usefulness": 60,
    "coaching.practice.tasks.count_backlogs": 300,
    "coaching.notices.tasks.send_deliveries": 5,
    "coaching.caseload.tasks.tell_of_lost_connections": 60,
    "coaching.diary.tasks.remind_to_check_in": 300,
    "coaching.weeks.tasks.draft_due_weeks": 900,
    "coaching.groups.tasks.deliver_copies": 30,
    "coaching.bedroom.tasks.run_bedrooms": 15,
    "coaching.trials.tasks.advance_trials": 900,
    "coaching.caseload.tasks.send_digests": 900,
    "cairn.privacy.pooling.refit_pooled": 5,
    "cairn.ops.clock.mend_times": 60,
    "cairn.ops.upkeep.tidy": 600,
    "cairn.ops.upkeep.back_up_if_asked": 300,
    "cairn.nightly.run_nightly": 300,
}
# Email never waits behind a long import, nor behind a home that does not answer. The rest is on "celery".
OWN_QUEUES = {
    "accounts.tasks.send_password_resets": "deliveries",
    "accounts.tasks.send_invitations": "deliveries",
    "coaching.notices.tasks.send_deliveries": "deliveries",
    "coaching.bedroom.tasks.run_bedrooms": "bedrooms",
}

app = Celery(
    "cairn",
    task_cls="cairn.ops.hold:WaitsWhileHeld",
    include=["cairn.ops.pulse", *sorted({task.rpartition(".")[0] for task in SWEEP_SECONDS})],
)
app.set_default()
app.conf.update(
    timezone=settings.TIME_ZONE,
    task_ignore_result=True,
    task_routes={task: {"queue": queue} for task, queue in OWN_QUEUES.items()},
    # So that a worker which is given no --queues takes them all.
    task_queues={queue: {"routing_key": queue} for queue in ("celery", *OWN_QUEUES.values())},
    task_publish_retry=False,  # a page should not wait for a broker that is down
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_scheduler="cairn.ops.pulse:Scheduler",
    beat_schedule={
        # A ring that a busy worker has not reached by the next one is not worth keeping.
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
        for task, seconds in SWEEP_SECONDS.items()
    },
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # Or a page would try for six seconds. Workers and beat keep reconnecting all the same.
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5},
    )
else:
    app.conf.update(
        broker_url="filesystem://localhost",
        broker_transport="cairn.ops.broker:Transport",
        broker_transport_options={"folder": settings.DATA_DIR / "broker", "polling_interval": 0.25},
    )
