from datetime import UTC, datetime, timedelta

from django.db import transaction

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.training.sessions import sport_name, start_of
from devices.events import RATING, Workout
from devices.records import to_record
from devices.selectors.sessions import MARGIN, sessions_of
from devices.services import journal
from devices.sources import OWN


@transaction.atomic
def rate_session(*, member: Member, start: int, effort: int) -> str:
    """Returns the sport. The rating has the session's times, so it outlasts a new upload of that session."""
    lock_member(member.pk)
    near = datetime.fromtimestamp(start, UTC).date()
    found = sessions_of(member, (near - MARGIN, near + MARGIN)).values()
    session = next((each for of_day in found for each in of_day if each.counted.start == start), None)
    if not session:
        raise Refused("That workout has since been changed or removed, so its effort was not saved.")
    began, device = start_of(session), f"{RATING}{start}"
    ended = began + timedelta(seconds=session.counted.end - start)
    record = to_record(OWN, Workout(began, ended, session.counted.minutes, device=device, effort=effort))
    member.events.filter(source=OWN, key=record.key).delete()  # also one that came back with a download
    journal.rewrite(member=member, device=device, records=[record])
    return sport_name(session)
