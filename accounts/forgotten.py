"""The record of erasures, withdrawals and revocations, which a restore applies so that none comes undone.

The table is written with the change itself. `forgotten.jsonl` is a copy that outlives the database. It has a
line for each row, and one that says since when it is kept. Ids are keyed hashes, which name nobody.
"""

import io
import json
import logging
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from enum import StrEnum, auto
from threading import Thread
from typing import Self

from django.conf import settings
from django.core.files.storage import FileSystemStorage, Storage
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.backup_storage import backup_storage, put
from accounts.models import Forgotten, Member, User

logger = logging.getLogger(__name__)

FILE = "forgotten.jsonl"
BEGAN = "record began"
WRITE_SECONDS = 3
What = Forgotten.What


class Revoked(StrEnum):
    """What a row has lost. `cairn.ops.backup.revocations` says how each is done again."""

    ROW = auto()
    PASSWORD = auto()
    EMAIL = auto()
    LOGIN = auto()
    LEAD = auto()
    COACH = auto()  # a login's role, or a member's coach
    PLACE = auto()  # in the practice: they were archived
    GRANT = auto()
    DATA = auto()


@dataclass(frozen=True, order=True)
class ForgottenLine:
    at: datetime
    practice: str
    what: str
    who: str = ""
    kinds: int = 0

    @classmethod
    def read(cls, text: bytes) -> Self:
        """Raises ValueError for anything else."""
        match json.loads(text):
            case {
                "at": str(at),
                "practice": str(of),
                "what": str(what),
                "who": str(who),
                "kinds": int(kinds),
            }:
                return cls(datetime.fromisoformat(at).astimezone(UTC), of, what, who, kinds)
        raise ValueError

    def written(self) -> bytes:
        return json.dumps(asdict(self) | {"at": self.at.isoformat()}).encode() + b"\n"


def practice_id(secret: str | None = None) -> str:
    """From the one secret that a practice keeps for life."""
    return _keyed("practice", secret)


def opaque_id(member: Member) -> str:
    """The number alone could be given out again after a restore."""
    return f"{member.pk}-{_keyed(f'{member.pk} {member.handle}')}"


def note_forgotten(member: Member, what: What, kinds: int = 0) -> None:
    """Call it within the change, and before it."""
    _note(what, opaque_id(member), kinds)


def revoked_id(row: Model, part: Revoked) -> str:
    """Made from no secret of the row's. Its owner and its age tell it from a later row with its number."""
    made = getattr(row, "created_at", None)
    owner = getattr(row, "member_id", "")
    return _keyed(f"{row._meta.label} {row.pk} {owner} {made.timestamp() if made else ''} {part}")


def note_revoked(row: Model, part: Revoked) -> None:
    _note(What.REVOKED, revoked_id(row, part))


def address_id(user: User, email: str) -> str:
    """By this Cairn can recognise a login's address when it is typed, though the record cannot tell it."""
    return _keyed(f"address {user.pk} {email}")


def note_new_address(user: User, email: str) -> None:
    note_revoked(user, Revoked.EMAIL)
    _note(What.REVOKED, address_id(user, email))


def _note(what: What, who: str, kinds: int = 0) -> None:
    Forgotten.objects.create(at=timezone.now(), what=what, who=who, kinds=kinds)
    if not any(_write_aside in owed for owed in connection.run_on_commit):
        transaction.on_commit(_write_aside, robust=True)


def _write_aside() -> None:
    """A storage that is away can take minutes to say so, and nobody waits for that."""

    def write(lines: set[ForgottenLine]) -> None:
        try:
            _write_copies(lines)
        except Exception:
            logger.exception("A copy of %s was not written. The sweep tries again.", FILE)

    (writing := Thread(target=write, args=[stored_lines()])).start()
    writing.join(WRITE_SECONDS)


def lines_in(content: bytes) -> set[ForgottenLine]:
    return {ForgottenLine.read(line) for line in content.splitlines() if line.strip()}


def stored_lines() -> set[ForgottenLine]:
    if Forgotten._meta.db_table not in connection.introspection.table_names():  # a backup before `migrate`
        return set()
    practice = practice_id()
    return {ForgottenLine(row.at, practice, row.what, row.who, row.kinds) for row in Forgotten.objects.all()}


def places() -> list[Storage]:
    return [FileSystemStorage(settings.DATA_DIR), *filter(None, [backup_storage()])]


def content_at(place: Storage) -> bytes:
    if not place.exists(FILE):
        return b""
    with place.open(FILE) as file:
        return bytes(file.read())


def write_record(also: Iterable[ForgottenLine] = ()) -> None:
    """Bring each copy up to date. No line is ever taken out, not even another practice's."""
    _write_copies(stored_lines() | set(also))


def _write_copies(lines: set[ForgottenLine]) -> None:
    practice = practice_id()
    for place in places():
        held = content_at(place)
        try:
            known = lines_in(held)
        except ValueError:
            logger.warning("A copy of %s was damaged, and is written afresh.", FILE)
            known = set()
        lines |= {line for line in known if line.practice == practice}
        if not any(line.what == BEGAN for line in lines):
            lines.add(ForgottenLine(timezone.now().replace(microsecond=0), practice, BEGAN))
        if not lines <= known:
            put(place, FILE, io.BytesIO(b"".join(line.written() for line in sorted(known | lines))))


def _keyed(text: str, secret: str | None = None) -> str:
    return salted_hmac(
        "forgotten", text, secret or settings.ENCRYPTION_SECRET, algorithm="sha256"
    ).hexdigest()[:16]
