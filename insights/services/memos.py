from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from accounts.models import Member
from accounts.services.members import lock_member
from devices import bulk
from insights.methods.memo import Memo
from insights.models.memos import MemoEntry


@contextmanager
def kept_memo(member: Member, work: str, version: int) -> Iterator[Memo]:
    """Only what was used is kept, so nothing outlives the data or the consent that it came from."""
    entries, name = member.memo_entries.filter(name__startswith=work), f"{work} {version}"
    rows = list(entries.values_list("pk", "name", "key", "value"))
    yield (memo := Memo({bytes(key): bytes(value) for _, made_by, key, value in rows if made_by == name}))
    unused = [pk for pk, made_by, key, _ in rows if made_by != name or bytes(key) not in memo.used]
    new = [(member.pk, name, key, value) for key, value in memo.used.items() if key not in memo.known]
    if unused or new:
        with transaction.atomic():
            lock_member(member.pk)
            bulk.delete(MemoEntry, "id", unused)
            bulk.insert(MemoEntry, ("member_id", "name", "key", "value"), new)
