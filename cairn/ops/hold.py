"""After a restore with no record of what was forgotten, nothing is shared or sent until the lead says."""

from typing import TYPE_CHECKING, Any

from celery import Task

if TYPE_CHECKING:
    AnyTask = Task[Any, Any]
else:
    AnyTask = Task

# These share nothing, and the lead may need a new password. Any other waits.
GO_ON = {
    "accounts.tasks.send_password_resets",
    "devices.tasks.read_uploads",
    "devices.tasks.catch_up_days",
    "devices.tasks.clear_abandoned_uploads",
    "cairn.ops.clock.mend_times",
    "cairn.ops.upkeep.tidy",
    "cairn.ops.upkeep.back_up_if_asked",
}


class WaitsWhileHeld(AnyTask):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        from accounts.models import Hold  # Celery loads this class before Django's apps

        if self.name in GO_ON or not Hold.objects.exists():
            return self.run(*args, **kwargs)
        return None
