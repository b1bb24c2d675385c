"""Who is owed mining, and how it is shared out: summarise each changed member, fit the prior, judge each."""

import logging
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from itertools import islice

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.leases import LeaseLost, enqueue_on_commit
from accounts.models import Member
from accounts.selectors import active_members
from accounts.sweeps import attempt
from insights.methods.rules.design import designs_built_once
from insights.models import Mined, Prior
from insights.services.priors import last_prior, latest_version, refit
from insights.services.processes import spread
from insights.services.study import METHOD_VERSION, judge_member, study_member

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(hours=1)
ATTEMPTS = 3  # a member whose data kills its worker this often is put off like one that fails
BATCH = 40  # members; between batches a worker is free for uploads
CHOICE = 4  # batches that a worker picks from at random, so that two seldom reach for the same member
LONGEST_WAIT = timedelta(minutes=30)  # for the summaries; any that are later join the next night's prior
MINER = "insights.tasks.mine_changed"


@dataclass
class Run:
    summarised: int = 0
    judged: int = 0
    failed: list[str] = field(default_factory=list)  # handles

    def each(self, owed: QuerySet[Mined], step: Callable[[int], None], processes: int) -> int:
        """One member's bad data stops nobody else. Returns how many succeeded."""
        handles = dict(owed.order_by("pk").values_list("pk", "member__handle"))
        results = spread(
            partial(attempt, partial(_on_member, step)), [Mined(pk=pk) for pk in handles], processes
        )
        self.failed += [handle for handle, done in zip(handles.values(), results, strict=True) if not done]
        return sum(results)


def mine_practice(processes: int = 1) -> Run:
    """The whole night's mining, without a worker. With no new data it changes nothing."""
    run = Run()
    run.summarised = run.each(_changed(), partial(study_member, prior=None), processes)
    judge = partial(judge_member, prior=refit())
    run.judged = run.each(_unjudged(), judge, processes)
    return run


def mine_member(member: Member) -> None:
    """One member, against the last prior."""
    study_member(member.pk, last_prior())


def mine_changed() -> None:
    """One batch of what is owed. Every worker that is rung takes part, a member at a time."""
    # New days come first, so that findings follow an upload at once, even in the night.
    if _study_batch() or _mine_batch(_free(_unjudged()), judge_member):
        enqueue_on_commit(MINER)


def refit_practice() -> None:
    """The nightly job: fit the prior once the summaries are in. That leaves every member owed a judgement."""
    gives_up = time.monotonic() + LONGEST_WAIT.total_seconds()
    while time.monotonic() < gives_up:
        if not _study_batch():
            if not _changed().filter(free_at__lte=timezone.now() + Mined.LEASE).exists():
                break
            time.sleep(0.5)  # other workers hold the last few
    refit()
    enqueue_on_commit(MINER)


def owed_mining() -> QuerySet[Mined]:
    return _behind() | _unjudged()


def _on_member(step: Callable[[int], None], row: Mined) -> None:
    with designs_built_once():
        step(row.pk)


def _study_batch() -> bool:
    free = _free(_changed())
    # Behind a backlog, a new prior is likely to come first. A newcomer's rules wait, to be drafted only once.
    # Rules that already stand never wait, since their days may have been taken back.
    waiting = {row.pk for row in free if not row.prior_id} if len(free) >= BATCH else set()
    return _mine_batch(free, lambda pk, prior: study_member(pk, None if pk in waiting else prior))


def _free(owed: QuerySet[Mined]) -> list[Mined]:
    """The whole practice is searched once a batch, not once a member."""
    free = owed.filter(free_at__lte=timezone.now()).order_by("free_at", "pk").defer("summary")
    longest_owed = list(free[: CHOICE * BATCH])
    return random.sample(longest_owed, len(longest_owed))


def _mine_batch(free: list[Mined], step: Callable[[int, Prior], None]) -> bool:
    """False if nobody is free. A member who fails is put off, and so stops nobody else."""
    if not free:
        return False
    prior = last_prior()
    for row in islice(filter(Mined.take, free), BATCH):
        if cut_short := row.attempts > ATTEMPTS:
            logger.error("Mining was cut short %s times for member %s.", ATTEMPTS, row.pk)
        done = not cut_short and attempt(partial(_on_member, lambda member: step(member, prior)), row)
        with suppress(LeaseLost):
            row.write(free_at=timezone.now() + (timedelta(0) if done else RETRY_AFTER), attempts=0)
    return True


def _changed() -> QuerySet[Mined]:
    if new := active_members().filter(mined=None, revision__gt=0).values_list("pk", flat=True):
        Mined.objects.bulk_create([Mined(member_id=pk) for pk in new], ignore_conflicts=True)
    return _behind()


def _behind() -> QuerySet[Mined]:
    return _active().filter(Q(revision__lt=F("member__revision")) | Q(method_version__lt=METHOD_VERSION))


def _unjudged() -> QuerySet[Mined]:
    return _active().filter(Q(prior=None) | Q(prior__lt=latest_version()), method_version=METHOD_VERSION)


def _active() -> QuerySet[Mined]:
    return Mined.objects.filter(member__in=active_members())
