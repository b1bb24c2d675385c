"""What a restore must not bring back: erased members, withdrawn consent, ended access, and old mail."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounts import forgotten
from accounts.forgotten import BEGAN, FILE, ForgottenLine, What
from accounts.kinds import EVERYTHING, Kind
from accounts.models import Consent, Forgotten, Hold, Invitation, Member, PasswordReset
from accounts.refusal import Refused
from accounts.services.logins import without_address
from accounts.services.members import set_consent
from cairn.ops.backup import tables
from cairn.ops.backup.revocations import revoke_again
from cairn.privacy.erasure import erase_here
from coaching.notices.models import Delivery
from coaching.routines.models import ScreeningOptIn

MAYBE_SENT = "It was waiting when the backup was made, so it may have gone already."
HOLD_WHILE_RESTORING = 2  # its id; the one that waits for the lead is 1


class Restored(NamedTuple):
    made_at: datetime
    erased: int  # members
    withdrawn: int
    revoked: int  # tokens, passwords and the like
    without_address: list[str]  # names
    held: bool


def find_record(*, backup: Path, given: Path | None, secret: str) -> set[ForgottenLine]:
    """This practice's lines, from every copy within reach."""
    practice, beside = forgotten.practice_id(secret), backup.with_name(FILE)

    def ours(content: bytes, where: object) -> set[ForgottenLine]:
        try:
            return {line for line in forgotten.lines_in(content) if line.practice == practice}
        except ValueError:
            raise Refused(f"{where} is damaged. Mend or remove it. Nothing was restored.") from None

    lines = ours(given.read_bytes(), given) if given else set()
    if given and not lines:
        raise Refused(f"{given} is not the record of this backup's practice. Nothing was restored.")
    if beside.exists():
        lines |= ours(beside.read_bytes(), beside)
    for place in forgotten.places():
        lines |= ours(forgotten.content_at(place), f"{FILE} in {getattr(place, 'location', 'the storage')}")
    return lines


@transaction.atomic
def forget_again(lines: set[ForgottenLine], made_at: datetime) -> Restored:
    transaction.on_commit(lambda: forgotten.write_record(also=lines), robust=True)
    Hold.objects.filter(pk=HOLD_WHILE_RESTORING).delete()
    new = {line for line in lines - forgotten.stored_lines() if line.what != BEGAN}
    last_restored = tables.last_id(Forgotten) or 0
    by_member, revoked_at = defaultdict(list), {}
    for line in new:
        if line.what == What.REVOKED:
            revoked_at[line.who] = line.at
        else:
            by_member[line.who].append(line)
    erased = withdrawn = 0
    for member in Member.objects.select_related("consent"):
        theirs = by_member.get(forgotten.opaque_id(member), [])
        if any(line.what == What.ERASED for line in theirs):
            erase_here(member=member)
            erased += 1
        elif theirs:
            withdrawn += _withdraw(member, theirs)
    revoked = revoke_again(revoked_at)
    # Each keeps its own time, in place of the rows that doing it again has just made.
    Forgotten.objects.filter(pk__gt=last_restored).delete()
    Forgotten.objects.bulk_create(
        Forgotten(at=n.at, what=n.what, who=n.who, kinds=n.kinds) for n in sorted(new)
    )
    highest = max((int(who.partition("-")[0]) for who in by_member), default=0)
    if highest > (tables.last_id(Member) or 0):  # so that no newcomer is taken for someone in the record
        tables.set_last_id(Member, highest)
    _stop_old_mail()
    if not any(line.what == BEGAN and line.at <= made_at for line in lines):
        Hold.objects.get_or_create(pk=1, defaults={"backup_made_at": made_at})
    names = [user.name for user in without_address()]
    return Restored(made_at, erased, withdrawn, revoked, names, Hold.objects.exists())


def _withdraw(member: Member, lines: list[ForgottenLine]) -> bool:
    """Only what was agreed before the withdrawal. A time in the future is a wrong clock's, so is no guide."""

    def since(agreed_at: datetime | None) -> list[ForgottenLine]:
        return [line for line in lines if not (agreed_at and line.at < agreed_at <= timezone.now())]

    opted_in = ScreeningOptIn.objects.filter(member=member).first()
    opts_out = opted_in and any(line.what == What.SCREENING for line in since(opted_in.at))
    if opts_out:
        ScreeningOptIn.objects.filter(member=member).delete()
    # History that nobody had claimed yet was pooled whole.
    consent = getattr(member, "consent", None) or Consent(kinds=EVERYTHING, pooling=True)
    later = [line for line in since(consent.changed_at) if line.what != What.SCREENING]
    if later:
        gone, kinds = {line.what for line in later}, int(consent.kinds)
        for line in later:
            kinds &= ~line.kinds
        set_consent(
            member=member,
            coach=None if What.COACH in gone else consent.coach,
            kinds=Kind(kinds),
            pooling=consent.pooling and What.POOLING not in gone,
            coach_may_upload=consent.coach_may_upload and What.UPLOADS not in gone,
        )
    return bool(later or opts_out)


def _stop_old_mail() -> None:
    """The lead sees these as failed, and can send any of them again."""
    waiting = Delivery.objects.filter(state=Delivery.State.WAITING, notice__due_at__lte=timezone.now())
    waiting.update(state=Delivery.State.FAILED, error=MAYBE_SENT)
    Invitation.objects.filter(outbox=Invitation.Outbox.WAITING).update(outbox=Invitation.Outbox.FAILED)
    PasswordReset.objects.all().delete()
