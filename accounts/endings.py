"""A change that would end advice or an experiment lists what will end, and asks.

The change is made, what is under way is compared with before, and it is rolled back unless the person has
confirmed that very list. So the list cannot differ from what happens.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.access import as_user
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import lock_member


class Ongoing(NamedTuple):
    kind: str  # such as "recommendation"
    pk: int
    words: str  # empty where the reader may know only that it exists


# Each feature's `ongoing` module adds one, which lists what is under way for these members.
LISTERS: list[Callable[[QuerySet[Member], User | None], Iterable[Ongoing]]] = []


class WouldEnd(Refused):
    def __init__(self, ending: list[Ongoing], token: str, back: str) -> None:
        super().__init__("This would end advice or an experiment.")
        self.named = [each.words for each in ending if each.words]
        self.counted = list(Counter(each.kind for each in ending if not each.words).items())
        self.token, self.back = token, back


@contextmanager
def asking_before_ending(request: HttpRequest, member: Member | None, *, back: str) -> Iterator[None]:
    """With no `member` the change is the whole practice's, and what ends is only counted. `back` is
    where they go if they think better of it."""
    members = Member.objects.filter(pk=member.pk) if member else Member.objects.all()
    reader = as_user(request) if member else None

    def under_way() -> dict[tuple[str, int], Ongoing]:
        return {(each.kind, each.pk): each for lister in LISTERS for each in lister(members, reader)}

    with transaction.atomic():
        if member:
            lock_member(member.pk)
        before = under_way()
        yield
        ended = sorted(before.keys() - under_way().keys())
        token = hashlib.blake2b(repr(ended).encode(), digest_size=8).hexdigest()
        if ended and request.POST.get("confirmed") != token:
            raise WouldEnd([before[key] for key in ended], token, back)
