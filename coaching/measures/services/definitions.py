"""Defining the practice's own measures. `by` is None for the operator, who counts as a lead."""

import math
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import mark_changed
from devices.metrics import METRICS
from devices.models import Day
from devices.models.measures import Measure
from devices.own_measures import NAME_LENGTH, OWN_PREFIX, OwnMeasure, forget_measures, own_name
from insights.catalogue.own_measures import seems_a_medicine, why_never_advice

MOST_IN_USE = 100
LARGEST = 1_000_000
SMALLEST_RANGE = 1  # days hold two decimals


@transaction.atomic
def define(*, by: User | None, wanted: OwnMeasure) -> Measure:
    if Measure.objects.filter(retired_at=None).count() >= MOST_IN_USE:
        raise Refused(f"A practice has at most {MOST_IN_USE} measures in use. Retire one first.")
    try:
        with transaction.atomic():
            return _save(Measure(name=wanted.name, defined_by=by), wanted, by)
    except IntegrityError:
        raise Refused(f"There is already a measure called {wanted.name}, which may be retired.") from None


@transaction.atomic
def redefine(*, by: User | None, wanted: OwnMeasure) -> Measure:
    """Once it has values, nothing may change what they mean or who may see them."""
    measure = _locked(wanted.name)
    was = measure.definition
    fixed = ("is_outcome", "better", "yes_no", "unit", "kind")
    narrower = wanted.low > was.low or wanted.high < was.high
    means_another_thing = any(getattr(was, each) != getattr(wanted, each) for each in fixed)
    if (narrower or means_another_thing) and is_in_use(measure):
        raise Refused(
            f"“{was.label}” is in use, so only its label can change and its range grow. "
            "For anything else, define a new measure."
        )
    # A medicine stays one, whatever it is called later.
    return _save(measure, replace(wanted, medicine=wanted.medicine or was.medicine), by)


@transaction.atomic
def accept(*, lead: User, name: str, as_read: str) -> None:
    """`as_read` is `version_of` the measure that the lead had before them."""
    measure = _locked(name)
    if version_of(measure) != as_read:
        raise Refused("This measure has changed since you opened the page. Please read it again.")
    if reason := why_never_advice(measure.definition):
        raise Refused(reason)
    if not measure.accepted_at:
        measure.accepted_by, measure.accepted_at = lead, timezone.now()
        _store(measure)


@transaction.atomic
def withdraw_acceptance(*, name: str) -> None:
    measure = _locked(name)
    measure.accepted_by = measure.accepted_at = None
    _store(measure)


@transaction.atomic
def set_retired(*, name: str, retired: bool) -> None:
    """Its values stay, and so does who was asked, for when it is brought back."""
    measure = _locked(name)
    measure.retired_at = (measure.retired_at or timezone.now()) if retired else None
    _store(measure)


def version_of(measure: Measure) -> str:
    return repr(replace(measure.definition, accepted=False))


def is_in_use(measure: Measure) -> bool:
    """A phone may hold answers for whoever is asked."""
    return measure.askings.exists() or Day.objects.filter(values__has_key=measure.name).exists()


def _locked(name: str) -> Measure:
    return Measure.objects.select_for_update().get(name=name)


def _save(measure: Measure, wanted: OwnMeasure, by: User | None) -> Measure:
    _check(wanted)
    shipped = {entry.label.casefold() for entry in METRICS.values()}
    # A script may well want its own scale of energy. On the page it is more likely an oversight.
    if by and wanted.label != measure.label and wanted.label.casefold() in shipped:
        raise Refused(f"Cairn already records “{wanted.label}”. Give yours another name.")
    before = measure.pk and version_of(measure)
    for field in ("label", "better", "yes_no", "low", "high", "unit"):
        setattr(measure, field, getattr(wanted, field))
    measure.role = Measure.Role.OUTCOME if wanted.is_outcome else Measure.Role.HABIT
    measure.kind, measure.medicine = wanted.kind.value, wanted.medicine or seems_a_medicine(wanted)
    is_lead = by is None or by.is_lead
    # What the lead accepted was the habit as it read then.
    if (
        wanted.is_outcome
        or why_never_advice(measure.definition)
        or (not is_lead and before != version_of(measure))
    ):
        measure.accepted_by = measure.accepted_at = None
    elif not measure.accepted_at and (by is None or (is_lead and not before)):
        measure.accepted_by, measure.accepted_at = by, timezone.now()
    _store(measure)
    return measure


def _check(wanted: OwnMeasure) -> None:
    stem = wanted.name.removeprefix(OWN_PREFIX)
    if not 0 < len(stem) <= NAME_LENGTH or own_name(wanted.name) != wanted.name:
        raise Refused(f"A measure's name has 1 to {NAME_LENGTH} letters, digits or underscores.")
    if not (
        0 < len(wanted.label) <= 60 and len(wanted.unit) <= 20 and (wanted.label + wanted.unit).isprintable()
    ):
        raise Refused("A label is one line of at most 60 characters, and a unit of at most 20.")
    others = Measure.objects.exclude(name=wanted.name).values_list("label", flat=True)
    if wanted.label.casefold() in map(str.casefold, others):
        raise Refused(f"There is already a measure labelled “{wanted.label}”, which may be retired.")
    if wanted.yes_no and wanted.unit:
        raise Refused("A yes/no measure has no unit.")
    if not all(math.isfinite(end) and abs(end) <= LARGEST for end in (wanted.low, wanted.high)):
        raise Refused(f"A range lies between {-LARGEST:,} and {LARGEST:,}.")
    if wanted.high - wanted.low < SMALLEST_RANGE:
        raise Refused(f"The highest value must be at least {SMALLEST_RANGE} above the lowest.")
    if wanted.kind not in list(Kind):
        raise Refused("A measure belongs to one kind of consent.")


def _store(measure: Measure) -> None:
    stored = Measure.objects.filter(pk=measure.pk).first()
    measure.save()
    forget_measures()
    if stored and stored.definition != measure.definition:
        mark_changed(
            Member.objects.filter(pk__in=Day.objects.filter(values__has_key=measure.name).values("member"))
        )
