"""A day's note and its tags are searched for worrying words."""

from datetime import date

from django.urls import reverse

from accounts.kinds import Kind
from accounts.models import Member
from coaching.diary.models import NOTE_KINDS
from coaching.worries.selectors import help_for
from coaching.worries.services import alert_coach


def warn_of_note(member: Member, day: date, note: str, needs: Kind = NOTE_KINDS) -> str:
    """Alerts only a coach who may read it. Returns what to tell the member, if anything."""
    words = help_for(note)
    if words and not member.exclusions.filter(date=day).exists():
        path = reverse("day", args=[member.pk, day])
        alert_coach(member=member, text=note, path=path, key=f"note:{day}", needs=needs)
    return words
