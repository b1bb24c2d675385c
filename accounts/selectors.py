"""Who may see whom."""

from typing import TypeVar
from unicodedata import combining, normalize

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Hold, Invitation, Member, User
from accounts.reads import read_standing

AnyModel = TypeVar("AnyModel", bound=Model)

ERASED_DOMAIN = "cairn.invalid"


def active_members() -> QuerySet[Member]:
    """Those for whom the practice still works: an archived member is not coached, mined or notified."""
    return Member.objects.filter(archived_at=None)


def in_the_pool() -> set[tuple[int, int | None]]:
    """Who lets their statistics be pooled, with their mask of kinds. Compare it before and after a fit."""
    return set(active_members().exclude(consent__pooling=False).values_list("pk", "consent__kinds"))


def coached() -> QuerySet[Member]:
    """Members who have agreed to share with the coach to whom they are assigned."""
    return Member.objects.filter(_sharing_with(F("coach"))).select_related("consent")


def coached_by(coach: User) -> QuerySet[Member]:
    members = Member.objects.filter(_sharing_with(coach)).select_related("consent")
    return members if coach.is_coach else members.none()


def of_coach(coach: User, rows: QuerySet[AnyModel]) -> QuerySet[AnyModel]:
    """Of rows with a `member`, those whose member is `coached_by` this coach."""
    return rows.filter(_sharing_with(coach, "member__")) if coach.is_coach else rows.none()


def of_their_coach(rows: QuerySet[AnyModel]) -> QuerySet[AnyModel]:
    """Of rows with a `member` and a `coach`, those where the one is still `coached_by` the other."""
    return rows.filter(_sharing_with(F("coach"), "member__"))


def not_sharing(coach: User) -> QuerySet[Member]:
    return coach.coached.exclude(consent__coach=coach)


def called(search: str, among: QuerySet[Member]) -> Q:
    """Whose name holds these letters, in any case and with any accents, so that "zoe" finds Zoë."""
    letters = _plain(search.replace("\0", ""))
    # The databases agree on case only in ASCII, and neither knows accents.
    others = among.filter(name__regex="[^ -~]").order_by().values_list("pk", "name")
    return Q(name__icontains=letters) | Q(pk__in=[pk for pk, name in others if letters in _plain(name)])


def coach_of(member: Member) -> User | None:
    """The coach who may see this member now, if there is one."""
    coach = _coach_shared_with.first(member)
    return coach if coach and coach.pk == member.coach_id else None


@read_standing
def _coach_shared_with(member: Member) -> QuerySet[User]:
    return User.objects.filter(is_coach=True, pk__in=coached().filter(pk=member.pk).values("coach"))


def coach_shown(member: Member, kind: Kind) -> User | None:
    """The coach who may see this kind of their data now, as stored, if there is one."""
    stored = Member.objects.select_related("consent", "coach").get(pk=member.pk)
    coach = coach_of(stored)
    return coach if coach and kind in Kind(stored.consent.kinds) else None


def visible_to(user: User) -> QuerySet[Member]:
    return Member.objects.filter(Q(user=user) | Q(pk__in=coached_by(user))).select_related("consent")


def uploadable_by(user: User) -> QuerySet[Member]:
    return visible_to(user).filter(Q(user=user) | Q(consent__coach_may_upload=True))


def kinds_shown(*, member: Member, to: User) -> Kind:
    """For a member who is `visible_to` this user."""
    return EVERYTHING if member.user_id == to.pk else Kind(member.consent.kinds)


def coaches() -> QuerySet[User]:
    return User.objects.filter(is_coach=True, is_active=True).order_by("name")


def leads() -> QuerySet[User]:
    return User.objects.filter(is_lead=True, is_active=True)


def staff_past_and_present() -> QuerySet[User]:
    """Former staff are those with a login and no role at all. Of an erased one only a name is left."""
    people = User.objects.filter(Q(is_lead=True) | Q(is_coach=True) | Q(member=None))
    return people.exclude(email__endswith=f"@{ERASED_DOMAIN}")


def unclaimed_histories() -> QuerySet[Member]:
    """Imported members with no login, and no invitation that would give them one."""
    return (
        active_members()
        .filter(user=None)
        .exclude(pk__in=Invitation.objects.exclude(member=None).values("member"))
    )


def working_invitations() -> QuerySet[Invitation]:
    """A link that a lead has seen stops once there is a history behind it, however that came about."""
    invited = Member.objects.filter(pk=OuterRef("member"))
    no_history = ~Exists(invited.filter(days__isnull=False)) & ~Exists(invited.filter(imports__isnull=False))
    return Invitation.objects.filter(Q(link_was_shown=False) | no_history, expires_at__gt=timezone.now())


def within_consent(rows: QuerySet[AnyModel]) -> QuerySet[AnyModel]:
    """Of rows with a `member` and a mask of `kinds`, those made only from data that the member shares."""
    return rows.filter(covered("kinds", by="member__consent__kinds"))


def beyond_consent(rows: QuerySet[AnyModel]) -> QuerySet[AnyModel]:
    """Those that `within_consent` leaves out."""
    return rows.exclude(pk__in=within_consent(rows).values("pk"))


def covered(kinds: str, *, by: str) -> Q:
    """One mask has no kind that the other lacks."""
    # Masking never raises a number, so this is equality. PostgreSQL would expect that of one row in 200.
    return Q(**{f"{kinds}__lte": F(kinds).bitand(F(by))})


def _sharing_with(coach: User | F, path: str = "") -> Q:
    agreed = {f"{path}archived_at": None, f"{path}coach": coach, f"{path}consent__coach": coach}
    return Q(~Exists(Hold.objects.all()), **agreed)


def _plain(text: str) -> str:
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))
