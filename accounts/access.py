"""The role behind a request. Anything that is not theirs is a 404."""

from collections.abc import Iterable
from datetime import date

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import Access, Member, User
from accounts.reads import read
from accounts.selectors import AnyModel, coached_by, visible_to
from accounts.storage_faults import skipped_if_full

# What a coach did to a member's data, which the log tells apart from a look.
SENT_FILE, UNDID_IMPORT = "uploaded a file", "undid an import"
ACTS = (SENT_FILE, UNDID_IMPORT)


def member_of(user: AbstractBaseUser | AnonymousUser) -> Member | None:
    if isinstance(user, User) and not (link := User._meta.get_field("member")).is_cached(user):
        link.set_cached_value(user, _member_of.first(user))
    return getattr(user, "member", None)


@read
def _member_of(user: User) -> QuerySet[Member]:
    return Member.objects.filter(user=user)


def as_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def as_lead(request: HttpRequest) -> User:
    if not (user := as_user(request)).is_lead:
        raise Http404
    return user


def as_coach(request: HttpRequest) -> User:
    if not (user := as_user(request)).is_coach:
        raise Http404
    return user


def as_member(request: HttpRequest) -> Member:
    if not (member := member_of(request.user)):
        raise Http404
    return member


def open_member(request: HttpRequest, what: str, **lookup: object) -> Member:
    """The member themselves, or one whom they coach, in which case the look is logged."""
    if (own := member_of(request.user)) and lookup == {"pk": own.pk}:
        return own
    member = get_object_or_404(visible_to(as_user(request)), **lookup)
    log_access(viewer=as_user(request), members=[member], what=what)
    return member


def open_coached(request: HttpRequest, member_id: int, what: str) -> Member:
    """A member whom they coach, for a page that the member may not see. The look is logged."""
    if not 0 < member_id < 2**63 or not (member := _coached.first(as_coach(request), member_id)):
        raise Http404
    log_access(viewer=as_user(request), members=[member], what=what)
    return member


@read
def _coached(coach: User, member_id: int) -> QuerySet[Member]:
    return coached_by(coach).filter(pk=member_id)


def open_row(request: HttpRequest, rows: QuerySet[AnyModel], pk: int, what: str) -> AnyModel:
    """One of these rows, each of which has a `member`. A look at someone else's is logged."""
    row = get_object_or_404(rows, pk=pk)
    log_access(viewer=as_user(request), members=[row.member], what=what)  # type: ignore[attr-defined]
    return row


def log_access(*, viewer: User, members: Iterable[Member], what: str) -> None:
    """`what` is the part that was opened, or one of ACTS. The date is the member's, since they read it."""
    look = {"viewer": viewer, "what": what}
    dates = {each.pk: timezone.localdate(timezone=each.zone) for each in members if each.user_id != viewer.pk}
    # Read first, so that a page does not queue for SQLite's one writer on every visit.
    if dates and (new := dates.items() - set(_logged(viewer, what, list(dates), list(set(dates.values()))))):
        rows = [Access(member_id=pk, date=date, **look) for pk, date in new]
        with skipped_if_full(f"user {viewer.pk} opened “{what}” of members {sorted(dict(new))}"):
            Access.objects.bulk_create(rows, ignore_conflicts=True)


@read
def _logged(
    viewer: User, what: str, members: list[int], dates: list[date]
) -> QuerySet[Access, tuple[int, date]]:
    looks = Access.objects.filter(member__in=members, date__in=dates, viewer=viewer, what=what)
    return looks.values_list("member", "date")
