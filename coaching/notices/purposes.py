"""What Cairn can notify someone of. A new purpose is one entry in its feature's `purposes`.

The words are fixed, so no health detail, member's name or typed text can reach a lock screen or a mailbox.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import models

from accounts.models import Member

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from coaching.notices.models import Notice


class Channel(models.TextChoices):
    EMAIL = "email", "Email"
    PUSH = "push", "Push"


@dataclass(frozen=True)
class Purpose:
    label: str  # on the settings page
    subject: str
    text: str
    members: bool = True  # whose settings page lists it
    coaches: bool = False
    channels: tuple[Channel, ...] = (Channel.EMAIL, Channel.PUSH)
    urgent: bool = False  # ignores quiet hours, and cannot be turned off
    keeps: timedelta | None = None  # dropped if it is later than this
    still_holds: Callable[["Notice"], bool] = lambda notice: True  # asked at the moment of sending
    # A member's notices that they have yet to look at. One that went lately stands for those that follow it.
    unopened: Callable[[Member], "QuerySet[Notice]"] | None = None


PURPOSES: dict[str, Purpose] = {}  # filled at start-up, by each feature's `purposes`
