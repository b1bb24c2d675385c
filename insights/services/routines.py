"""Train activity2vec on the practice, and keep each member's kinds of day and change of routine current."""

import hashlib
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import active_members, in_the_pool
from accounts.services.members import lock_member, mark_changed
from accounts.sweeps import sweep
from devices.daytable import DayTable
from devices.models import Minutes
from insights.catalogue.day_kinds import COLUMN_PREFIX
from insights.methods.activity2vec import storage
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.routines.change import LASTED, changes
from insights.methods.routines.days import CHANNELS, WornDays
from insights.methods.routines.kinds import FEWEST_DAYS, kinds_of_day
from insights.models.routines import Routine, RoutineModel
from insights.selectors.minute_days import on_latest_source, recent_days

METHOD_VERSION = b"1"  # raise it when the symbols or the training change
TRAINED_ON, WATCHED, NAMED = 56, 150, 365  # each member's latest days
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
    if (days := recent_days(member, NAMED)) is None:
        if stored:
            stored.delete()
        return None
    if model and model.weights:
        encoder, _ = storage.unpack(model.weights)
    else:  # nobody pools yet, so their own days make a model that is not kept
        encoder = train([days.segments.where(slice(-TRAINED_ON, None))], CHANNELS, Recipe())
    kinds = kinds_of_day(days, encoder.embed(days.segments))
    watched = on_latest_source(member, days.where(days.dates > days.dates[-1] - np.timedelta64(WATCHED, "D")))
    fields: dict[str, Any] = {"changed_since": None, "change_noticed": None, "differences": []}
    for change in changes(watched, encoder.embed(watched.segments))[-1:]:
        since = _as_first_told(change.since, stored)
        fields = {"changed_since": since, "change_noticed": change.noticed, "differences": change.differences}
    fields["day_kinds"] = {str(day): kind for day, kind in zip(days.dates, kinds, strict=True) if kind}
    fields |= {"revision": member.revision, "model": model}
    with transaction.atomic():
        lock_member(member.pk)
        return Routine.objects.update_or_create(member=member, defaults=fields)[0]


def with_kinds_of_day(member: Member, table: DayTable) -> DayTable:
    """Refresh the member's routine, and add a column for each kind of day if their activity may be mined."""
    routine = refresh_routine(member)
    if not routine or Kind.ACTIVITY not in member.analysed_kinds:
        return table
    kinds = np.array([routine.day_kinds.get(str(day), "") for day in table.dates], str)
    marks = {COLUMN_PREFIX + k: np.where(kinds == "", np.nan, kinds == k) for k in sorted({*kinds} - {""})}
    return replace(table, columns=table.columns | marks)


def _train() -> None:
    pool = in_the_pool()
    pooled: list[WornDays] = []
    fingerprint = hashlib.blake2b(METHOD_VERSION, digest_size=16)
    walkers = active_members().filter(
        Exists(Minutes.objects.filter(member=OuterRef("pk"))), consent__pooling=True
    )
    for member in walkers.select_related("consent").order_by("pk").iterator():
        if len(pooled) == MOST_TRAINED_ON:
            break
        days = recent_days(member, TRAINED_ON) if Kind.ACTIVITY in member.analysed_kinds else None
        if days and len(days) >= FEWEST_DAYS:
            pooled.append(days)
            fingerprint.update(days.dates.tobytes() + days.segments.counts.tobytes())
    in_use = RoutineModel.objects.exclude(weights=None)
    if not pooled:
        in_use.update(weights=None)
    elif not in_use.filter(fingerprint=fingerprint.hexdigest()).exists():
        weights = storage.pack(train([days.segments for days in pooled], CHANNELS, Recipe()))
        if not pool <= in_the_pool():  # someone has taken their data back meanwhile
            _train()
            return
        with transaction.atomic():
            in_use.update(weights=None)
            RoutineModel.objects.create(
                weights=weights,
                fingerprint=fingerprint.hexdigest(),
                members=len(pooled),
                days=sum(map(len, pooled)),
            )


def _model_in_use() -> RoutineModel | None:
    return RoutineModel.objects.exclude(weights=None).defer("weights").order_by("pk").last()


def _as_first_told(since: date, stored: Routine | None) -> date:
    """A new model may date the same change a little differently, which must not make it news again."""
    told = stored.changed_since if stored else None
    return told if told and abs(since - told) < timedelta(min(LASTED)) else since
