from accounts.selectors import coach_of
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _awaits_consent(notice: Notice) -> bool:
    return bool(notice.member and notice.member.coach_id and not coach_of(notice.member))


PURPOSES["new_coach"] = Purpose(
    "A change of coach",
    "You have a new coach",
    "They see nothing until you agree to share with them.",
    still_holds=_awaits_consent,
)
