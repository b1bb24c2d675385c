import re
from zoneinfo import available_timezones

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.text import slugify

from accounts.forgotten import Revoked, What, note_forgotten, note_revoked
from accounts.kinds import EVERYTHING, Kind
from accounts.models import Consent, Member, Refit, User
from accounts.reads import read
from accounts.refusal import Erased, Refused
from accounts.sharing import Sharing

# Starts with a letter or digit, so that no spreadsheet takes it for a formula.
HANDLE = re.compile(r"\w[^\x00-\x1f\x7f]{0,63}")

# Sent within the change, so that what a new consent makes urgent waits for no sweep.
consent_changed = Signal()


def check_timezone(name: str) -> None:
    if name not in available_timezones():
        raise Refused(f"{name!r} is not a time zone. Give a name such as Europe/Berlin or America/Denver.")


def check_handle(handle: str) -> None:
    if not HANDLE.fullmatch(handle):
        raise Refused(
            f"{handle[:80]!r} cannot be a member's handle: start with a letter or digit, and use at most 64."
        )


def member_named(handle: str) -> Member:
    if not (member := Member.objects.filter(handle=handle).first()):
        raise Refused(f"There is no member {handle!r}.")
    return member


def free_handle(name: str) -> str:
    stem = slugify(name)[:56] or "member"
    taken = set(Member.objects.filter(handle__startswith=stem).values_list("handle", flat=True))
    return next(h for h in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if h not in taken)


def lock_member(pk: int, *, to_erase: bool = False) -> Member:
    """Call it before writing any row of theirs. Writers then take turns, and PostgreSQL never deadlocks.

    Returns the member as they are now. An erasure also keeps out new rows that would point at them.
    """
    if not (found := _locked.fresh(pk, (to_erase,))):
        raise Erased("This member's data has been deleted.")
    return found[0]


@read
def _locked(pk: int, to_erase: tuple[bool]) -> QuerySet[Member]:
    return Member.objects.filter(pk=pk).order_by().select_for_update(no_key=not to_erase[0])


def mark_changed(members: QuerySet[Member]) -> None:
    """Their findings are out of date, and the next sweep mines them."""
    members.update(revision=F("revision") + 1)


def ask_for_refit() -> None:
    """The next sweep learns the practice's pooled models again, from what may still be pooled."""
    Refit.objects.update_or_create(pk=1, defaults={"asked_at": timezone.now()})


@transaction.atomic
def assign_coach(*, member: Member, coach: User | None) -> None:
    """The former coach loses sight at once, and the new one sees nothing until the member agrees."""
    if lock_member(member.pk).archived_at and coach:
        raise Refused(f"{member} is archived. Restore them first.")
    if member.coach != coach:
        if member.coach:
            note_revoked(member, Revoked.COACH)
        member.coach = coach
        member.save(update_fields=["coach"])
        if Consent.objects.filter(member=member).exclude(coach=None).exists():
            note_forgotten(member, What.COACH)
        Consent.objects.filter(member=member).update(coach=None, coach_may_upload=False)
        consent_changed.send(Consent, member=member)


@transaction.atomic
def archive(*, member: Member) -> None:
    """The member loses their coach and any open invitation. They keep their login and their data."""
    member.archived_at = timezone.now()
    member.save(update_fields=["archived_at"])
    note_revoked(member, Revoked.PLACE)
    member.refresh_from_db(fields=["coach"])
    assign_coach(member=member, coach=None)
    member.invitations.all().delete()


@transaction.atomic
def restore(*, member: Member) -> None:
    member.archived_at = None
    member.save(update_fields=["archived_at"])


@transaction.atomic
def set_consent(
    *, member: Member, coach: User | None, kinds: Kind, pooling: bool, coach_may_upload: bool
) -> None:
    """`coach` is the one whom the member agrees to share with, or None to share with nobody."""
    current = lock_member(member.pk)
    if coach and current.coach != coach:
        raise Refused("Your coach has just changed. Please look again before you agree.")
    # History that nobody has claimed yet is pooled whole.
    before = Consent.objects.filter(member=member).first() or Consent(kinds=EVERYTHING, pooling=True)
    if before.pooling and current.revision and not (pooling and Kind(before.kinds) in kinds):
        ask_for_refit()
    if before.pk or current.revision:  # or else no backup holds anything to take back
        _note_withdrawn(
            current, before, Sharing(coach.pk if coach else None, kinds, pooling, coach_may_upload)
        )
    Consent.objects.update_or_create(
        member=member,
        defaults={
            "coach": coach,
            "kinds": kinds,
            "pooling": pooling,
            "coach_may_upload": coach_may_upload and coach is not None,
        },
    )
    mark_changed(Member.objects.filter(pk=member.pk))
    consent_changed.send(Consent, member=current)


def _note_withdrawn(member: Member, before: Consent, after: Sharing) -> None:
    if before.coach_id not in (None, after.coach_id):
        note_forgotten(member, What.COACH)
    if before.coach_may_upload and not after.coach_may_upload:
        note_forgotten(member, What.UPLOADS)
    if before.pooling and not after.pooling:
        note_forgotten(member, What.POOLING)
    if kinds := int(before.kinds) & ~int(after.kinds):
        note_forgotten(member, What.KINDS, kinds)


@transaction.atomic
def change_consent(*, member: Member, shown: Sharing | None, wanted: Sharing) -> Sharing:
    """Save a page that showed `shown`. One that was out of date can withdraw, but never grant.

    Returns what is shared afterwards.
    """
    now = Sharing.of(lock_member(member.pk))
    if now and now != shown:
        wanted = now.less_withdrawn(shown=shown or now, wanted=wanted)
    if wanted != now:
        set_consent(
            member=member,
            coach=User.objects.get(pk=wanted.coach_id) if wanted.coach_id else None,
            kinds=wanted.kinds,
            pooling=wanted.pooling,
            coach_may_upload=wanted.coach_may_upload,
        )
    return wanted
