"""Rows that can move a member on their coach's lists. Any write to one raises `Member.changes`.

That happens here, and not in each service, so that none can forget it. The member is updated first, which
is the order in which the services take their locks.
"""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, ClassVar, Self, TypeVar

from django.db import models, transaction

from accounts.models import Member

Row = TypeVar("Row", bound="Watched")


def mark_for_ranking(member_ids: Iterable[Any]) -> None:
    """Call it within the transaction that makes the change."""
    Member.objects.filter(pk__in=member_ids).update(changes=models.F("changes") + 1)


class WatchedRows(models.QuerySet[Row]):
    @transaction.atomic(savepoint=False)
    def update(self, **fields: Any) -> int:
        if not self.model.WATCHED or self.model.WATCHED & fields.keys():
            mark_for_ranking(self.values(self.model.MEMBER))
        return super().update(**fields)

    @transaction.atomic(savepoint=False)
    def delete(self) -> tuple[int, dict[str, int]]:
        mark_for_ranking(self.values(self.model.MEMBER))
        return super().delete()

    @transaction.atomic(savepoint=False)
    def bulk_create(self, objs: Iterable[Row], *args: Any, **options: Any) -> list[Row]:
        rows = list(objs)
        mark_for_ranking({row.whose() for row in rows})
        return super().bulk_create(rows, *args, **options)

    @transaction.atomic(savepoint=False)
    def update_or_create(
        self,
        defaults: Mapping[str, Any] | None = None,
        create_defaults: Mapping[str, Any] | None = None,
        **lookup: Any,
    ) -> tuple[Row, bool]:
        mark_for_ranking([lookup["member"].pk])  # or Django would lock the row before the member
        return super().update_or_create(defaults, create_defaults, **lookup)


class Watched(models.Model):
    MEMBER: ClassVar[str] = "member_id"  # the path to the member's id
    WATCHED: ClassVar[frozenset[str]] = frozenset()  # the fields whose updates matter, if not all

    objects: ClassVar[models.Manager[Self]] = WatchedRows.as_manager()

    class Meta:
        abstract = True

    @transaction.atomic(savepoint=False)
    def save(self, **options: Any) -> None:
        mark_for_ranking([self.whose()])
        super().save(**options)

    @transaction.atomic(savepoint=False)
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        mark_for_ranking([self.whose()])
        return super().delete(*args, **options)

    def whose(self) -> int:
        member_id: int = attrgetter(self.MEMBER.replace("__", "."))(self)
        return member_id
