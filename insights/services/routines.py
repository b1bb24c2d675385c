"""Train activity2vec on the practice, and keep each member's kinds of day and change of routine current."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import active_members, in_the_pool
from accounts.services.members import lock_member, mark_changed
from accounts.sweeps import sweep
from devices.daytable import DayTable
from devices.models import Minutes
from devices.selectors import latest_date
from insights.catalogue.day_kinds import COLUMN_PREFIX
from insights.methods.activity2vec import storage
from insights.methods.activity2vec.encoder import Encoder
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.memo import Memo, digest
from insights.methods.routines.change import LASTED, changes
from insights.methods.routines.days import CHANNELS, WornDays, worn_days
from insights.methods.routines.kinds import FEWEST_DAYS, kinds_of_day
from insights.models.routines import Routine, RoutineModel
from insights.selectors.minute_days import on_latest_source, packed_steps, recent_days, unpack_days
from insights.services.memos import kept_memo

METHOD_VERSION = 2  # raise it when the symbols, the training or the search for a change do
TRAINED_ON, WATCHED, NAMED = 56, 143, 365  # days; the first two count back from `_last_turn`
TURN, LATE = 28, timedelta(7)  # by then a day's steps have all come in
MOST_TRAINED_ON = 200  # members, which bounds the time and memory of training


def train_routines() -> None:
    """The scheduled job. With no new data it changes nothing."""
    _train()
    sweep(
        active_members().filter(routine__isnull=False).exclude(routine__model=_model_in_use()),
        _name_days_again,
    )


def _name_days_again(member: Member) -> None:
    before = member.routine.day_kinds
    if (routine := refresh_routine(member)) is None or routine.day_kinds != before:
        mark_changed(Member.objects.filter(pk=member.pk))  # their insights compare kinds of day


def refresh_routine(member: Member) -> Routine | None:
    """None for a member with no whole day of minute steps."""
    stored = Routine.objects.filter(member=member).first()
    if not stored and not member.minutes.exists():
        return None
    model = _model_in_use()
    if stored and (stored.revision, stored.model_id) == (member.revision, model and model.pk):
        return stored
    with kept_memo(member, "routine", METHOD_VERSION) as memo:
        if days := recent_days(member, NAMED, memo):
            if not model and _pools(member) and len(days) >= FEWEST_DAYS:
                _train()  # or else everyone until tonight would train a model of their own
                model = _model_in_use()
            encoder, _ = storage.unpack(
                model.weights if model and model.weights else _own_weights(days, memo)
            )
            fields = _described(member, days, encoder, stored, memo)
    if not days:
        Routine.objects.filter(member=member).delete()
        return None
    routine = Routine(member=member, revision=member.revision, model=model, **fields)
    with transaction.atomic():
        lock_member(member.pk)
        routine.save()
    return routine


def _described(
    member: Member, days: WornDays, encoder: Encoder, stored: Routine | None, memo: Memo
) -> dict[str, Any]:
    kinds = kinds_of_day(days, encoder.embed(days.segments))
    watched_from = _last_turn(days.dates[-1].item()) - timedelta(WATCHED)
    watched = on_latest_source(member, days.where(days.dates > np.datetime64(watched_from)))
    fields: dict[str, Any] = {}
    for change in changes(watched, encoder.embed(watched.segments), memo)[-1:]:
        since = _as_first_told(change.since, stored)
        fields = {"changed_since": since, "change_noticed": change.noticed, "differences": change.differences}
    dates = days.dates.astype(str).tolist()
    return fields | {"day_kinds": {day: kind for day, kind in zip(dates, kinds, strict=True) if kind}}


def _own_weights(days: WornDays, memo: Memo) -> bytes:
    """Where nobody pools, their own days make a model that serves nobody else."""
    settled = days.where(days.dates <= np.datetime64(_last_turn(days.dates[-1].item())))
    own = (settled if len(settled) >= FEWEST_DAYS else days).segments.where(slice(-TRAINED_ON, None))
    key = digest(own.counts.tobytes(), np.diff(own.position).tobytes())
    return memo.recall(key, lambda: storage.pack(train([own], CHANNELS, Recipe())))


def _last_turn(day: date) -> date:
    """Windows move on every four weeks, since a new model or a new start has every day looked at again."""
    return day - LATE - timedelta((day - LATE).toordinal() % TURN)


def with_kinds_of_day(member: Member, table: DayTable) -> DayTable:
    """Refresh the member's routine, and add a column for each kind of day if their activity may be mined."""
    routine = refresh_routine(member)
    if not routine or Kind.ACTIVITY not in member.analysed_kinds:
        return table
    kinds = np.array([routine.day_kinds.get(day, "") for day in table.dates.astype(str).tolist()], str)
    marks = {COLUMN_PREFIX + k: np.where(kinds == "", np.nan, kinds == k) for k in sorted({*kinds} - {""})}
    return replace(table, columns=table.columns | marks)


def _train() -> None:
    pool, in_use = in_the_pool(), RoutineModel.objects.exclude(weights=None)
    yesterday = timezone.localdate() - timedelta(1)
    for until in (_last_turn(yesterday), date.max):  # a new practice has only its latest days
        windows = list(islice(_pooled_steps(until), MOST_TRAINED_ON))
        marks = (digest(str(first).encode(), *packed) for first, packed in windows)
        fingerprint = digest(bytes([METHOD_VERSION]), *marks).hex()
        if in_use.filter(fingerprint=fingerprint).exists():
            return
        everyone = (worn_days(first, unpack_days(packed)).segments for first, packed in windows)
        if pooled := [days for days in everyone if len(days.counts) >= FEWEST_DAYS]:
            break
    else:
        in_use.update(weights=None)
        return
    weights = storage.pack(train(pooled, CHANNELS, Recipe()))
    if not pool <= in_the_pool():  # someone has taken their data back meanwhile
        _train()
        return
    with transaction.atomic():
        in_use.update(weights=None)
        days = sum(len(days.counts) for days in pooled)
        RoutineModel.objects.create(weights=weights, fingerprint=fingerprint, members=len(pooled), days=days)


def _pooled_steps(until: date) -> Iterator[tuple[date, list[bytes]]]:
    """Each member's first date and steps."""
    walked = Exists(Minutes.objects.filter(member=OuterRef("pk"), date__lte=until))
    walkers = active_members().filter(walked, consent__pooling=True)
    for member in filter(_pools, walkers.select_related("consent").order_by("pk").iterator()):
        if latest := latest_date(member):
            first = (last := min(latest, until)) - timedelta(TRAINED_ON - 1)
            if sum(map(bool, packed := packed_steps(member, (first, last)))) >= FEWEST_DAYS:
                yield first, packed


def _pools(member: Member) -> bool:
    return hasattr(member, "consent") and member.consent.pooling and Kind.ACTIVITY in member.analysed_kinds


def _model_in_use() -> RoutineModel | None:
    return RoutineModel.objects.exclude(weights=None).defer("weights").order_by("pk").last()


def _as_first_told(since: date, stored: Routine | None) -> date:
    """A new model may date the same change a little differently, which must not make it news again."""
    told = stored.changed_since if stored else None
    return told if told and abs(since - told) < timedelta(min(LASTED)) else since
