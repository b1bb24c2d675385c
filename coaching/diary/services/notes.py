"""A check-in's note is searched for the same worrying words as a message."""

from datetime import date

from django.urls import reverse

from accounts.models import Member
from accounts.selectors import coach_shown
from coaching.diary.models import NOTE_KINDS
from coaching.messages.selectors.conversations import urgent_help
from coaching.messages.worries import SELF_HARM, worry_in
from coaching.notices.services.notify import notify


def warn_of_note(member: Member, day: date, note: str) -> str:
    """Alerts only a coach who may read it. Returns what to tell the member, if anything."""
    if not (worry := worry_in(note)):
        return ""
    coach = coach_shown(member, NOTE_KINDS)
    if coach and coach != member.user and not member.exclusions.filter(date=day).exists():
        path, key = reverse("day", args=[member.pk, day]), f"{worry}:{member.pk}:note:{day}"
        notify(user=coach, about=member, purpose="warning", path=path, key=key)
    return urgent_help() if worry == SELF_HARM else ""
