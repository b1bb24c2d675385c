"""Runs inside a practice that has workers: begins the nightly job, and waits for its end."""

import time

from accounts.models import Member
from cairn.celery import app
from insights.models import Finding, Mined
from insights.services.mining import owed_mining
from insights.services.priors import last_prior

PATIENCE = 3600  # seconds


def await_findings() -> int:
    app.send_task("cairn.nightly.run_nightly")
    gives_up = time.monotonic() + PATIENCE
    while not _is_done():
        if time.monotonic() > gives_up:
            raise TimeoutError("The workers did not finish.")
        time.sleep(1)
    return Finding.objects.filter(standing=True).count()


def _is_done() -> bool:
    """A prior with no pools is the one that a practice starts from."""
    everyone = Mined.objects.count() == Member.objects.count()
    return everyone and not owed_mining().exists() and bool(last_prior().data["pools"])
