"""Whatever takes a member's own words offers them help, and alerts their coach once the words are stored."""

from django.contrib import messages
from django.http import HttpRequest

from accounts.kinds import NOTHING, Kind
from accounts.models import Member
from accounts.selectors import coach_shown
from coaching.notices.services.notify import notify
from coaching.worries.selectors import help_for
from coaching.worries.words import worry_in


def offer_help(request: HttpRequest, *fields: str) -> None:
    """On the next page that they see, even if the form is refused."""
    for words in dict.fromkeys(help_for(request.POST.get(field, "")) for field in fields):
        if words:
            messages.warning(request, words)


def alert_coach(*, member: Member, text: str, path: str, key: str, needs: Kind = NOTHING) -> bool:
    """Once for each worry and `key`, if the coach may read `text` at `path`. Says whether they know."""
    worry = worry_in(text)
    if not worry or not (coach := coach_shown(member, needs)) or coach == member.user:
        return False
    notify(user=coach, about=member, purpose="warning", path=path, key=f"{worry}:{member.pk}:{key}")
    return True
