"""Delete a member, with everything that was made from their data."""

import re
import time
from functools import partial
from math import inf
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import CASCADE, ProtectedError

from accounts.forgotten import What, note_forgotten
from accounts.models import Invitation, Member, User
from accounts.selectors import ERASED_DOMAIN
from accounts.services.members import ask_for_refit, lock_member
from cairn.privacy.sessions import end_sessions
from devices.connections import grants
from devices.connections.vendors import VENDORS
from devices.reading.scratch import clear_abandoned_scratch
from devices.uploads import waiting_files

MAIL_END = b"-" * 79 + b"\n"  # as Django's file backend writes it after each message
RACE_SECONDS = 60  # longer than a request takes


def erased_since(moment: float) -> bool:
    """Whether an erasure was under way at this Unix time, or has been since."""
    return bool(cache.get("erased-at", 0) >= moment)


def erase(*, member: Member) -> list[str]:
    """Returns the vendors who did not confirm that Cairn's access has ended."""
    unconfirmed = [
        VENDORS[each.source].label
        for each in member.connections.filter(source__in=VENDORS).exclude(grant="")
        if not grants.disconnect(connection=each, vendor=VENDORS[each.source])
    ]
    erase_here(member=member)
    return unconfirmed


def erase_here(*, member: Member) -> None:
    """Without a word to any vendor."""
    with transaction.atomic():
        member = lock_member(member.pk, to_erase=True)
        note_forgotten(member, What.ERASED)
        folders = list(member.imports.exclude(folder="").values_list("folder", flat=True))
        folders += waiting_files.arriving_for(member.pk)
        addresses, user = set(member.invitations.values_list("email", flat=True)), member.user
        member.delete()
        if user and not (user.is_lead or user.is_coach):
            addresses.add(user.email)
            _end_login(user)
        addresses -= set(User.objects.filter(email__in=addresses).values_list("email", flat=True))
        ask_for_refit()
        cache.set("erased-at", inf, RACE_SECONDS)  # in the database, so it is seen with the erasure
        transaction.on_commit(lambda: cache.set("erased-at", time.time(), RACE_SECONDS), robust=True)
        transaction.on_commit(partial(_clear_disk, folders, addresses))


def _end_login(user: User) -> None:
    end_sessions(user)
    Invitation.objects.filter(email=user.email).delete()
    try:
        user.delete()
    except ProtectedError:
        # They were staff once, and other members' advice, messages and logs must still say who that was.
        for link in User._meta.get_fields(include_hidden=True):
            if getattr(link, "on_delete", None) is CASCADE:
                link.field.model.objects.filter(**{link.field.name: user}).delete()  # type: ignore[union-attr]
        user.email, user.is_active, user.last_login = f"closed-{user.pk}@{ERASED_DOMAIN}", False, None
        user.set_unusable_password()
        user.save()


def _clear_disk(folders: list[str], addresses: set[str]) -> None:
    for folder in folders:
        waiting_files.delete(folder)
    clear_abandoned_scratch()
    for file in (settings.DATA_DIR / "mail").iterdir():
        _drop_mail(file, addresses)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # its log still holds the old pages


def _drop_mail(file: Path, addresses: set[str]) -> None:
    mails = file.read_bytes().split(MAIL_END)
    kept = [mail for mail in mails if _recipient(mail) not in addresses]
    if len(kept) < len(mails):
        file.write_bytes(MAIL_END.join(kept)) if any(kept) else file.unlink()


def _recipient(mail: bytes) -> str | None:
    found = re.search(rb"^To:\s+(\S+)", mail, re.MULTILINE)
    return found[1].decode() if found else None
