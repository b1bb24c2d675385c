"""A day's note and its tags are searched for worrying words."""

from datetime import date

from django.urls import reverse

from accounts.kinds import Kind
from accounts.models import Member
from coaching.diary.models import NOTE_KINDS
from coaching.worries.services import alert_coach
from coaching.worries.words import worry_in
from devices.metrics import metric


def warn_of_note(member: Member, day: date, note: str) -> None:
    _warn(member, day, "note", note, NOTE_KINDS)


def warn_of_tag(member: Member, day: date, tag: str) -> None:
    _warn(member, day, "tag", tag, metric(tag).needs)


def _warn(member: Member, day: date, place: str, text: str, needs: Kind) -> None:
    """Alerts only a coach who may read it."""
    if worry_in(text) and not member.exclusions.filter(date=day).exists():
        path = reverse("day", args=[member.pk, day])
        alert_coach(member=member, text=text, path=path, key=f"{place}:{day}", needs=needs)
