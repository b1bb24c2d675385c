"""What the coach who uploaded a file may still see of it."""

from copy import copy

from accounts.kinds import EVERYTHING, OPT_IN, USUAL, Kind
from accounts.refusal import Refused
from devices.metrics import kinds_of
from devices.models import Import

# The rest of an outcome quotes cells and rows, whose kind nobody knows.
COVERAGE = ("days", "nights", "naps", "first", "last", "metrics", "sources", "new", "known")


def import_within(batch: Import, kinds: Kind) -> Import:
    """A copy to show. Unless all that the file holds is known to be of these kinds, it has only its state."""
    if kinds == EVERYTHING or batch.state in (Import.State.READING, Import.State.UNDONE):
        return batch
    held, preview = batch.outcome.get("metrics", []), batch.outcome.get("preview", [])
    # Most members never opt in, and their coach must still be able to upload for them.
    metrics, shown = [name for name in held if not lacks_opt_in(name, kinds)], copy(batch)
    if USUAL in kinds and metrics == held:
        if preview:
            days = (
                (day, {n: v for n, v in row.items() if not lacks_opt_in(n, kinds)}) for day, row in preview
            )
            shown.outcome = batch.outcome | {"preview": [[day, row] for day, row in days if row]}
        return shown
    if batch.state == Import.State.DONE and metrics and kinds_of(metrics) in kinds:
        shown.outcome = {name: batch.outcome[name] for name in COVERAGE if name in batch.outcome}
        shown.outcome["metrics"] = metrics
    else:
        shown.outcome, shown.position = {"withheld": True}, None
    return shown


def lacks_opt_in(name: str, kinds: Kind) -> bool:
    return bool(kinds_of([name]) & OPT_IN & ~kinds)


def require_in_sight(shown: Import) -> None:
    if shown.outcome.get("withheld"):
        raise Refused(
            f"{shown.member.name} does not share all that this file may hold, so only they can do that."
        )
