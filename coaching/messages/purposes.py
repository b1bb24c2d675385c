from coaching.messages.selectors.conversations import unread_for_coach, unread_for_member
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_unread(notice: Notice) -> bool:
    if notice.member and notice.member.user_id == notice.user_id:
        return bool(unread_for_member(notice.member))
    return bool(unread_for_coach(notice.user))


PURPOSES["message"] = Purpose(
    "Messages", "You have a new message", "Open Cairn to read it.", coaches=True, still_holds=_is_unread
)
