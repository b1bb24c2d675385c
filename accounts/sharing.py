"""What a member agrees to, as one value, so that a page can say what it showed."""

from dataclasses import dataclass
from typing import Self

from accounts.kinds import Kind
from accounts.models import Member


@dataclass(frozen=True)
class Sharing:
    coach_id: int | None
    kinds: Kind
    pooling: bool
    coach_may_upload: bool

    @classmethod
    def of(cls, member: Member) -> Self | None:
        """None until they have been asked."""
        if not (consent := getattr(member, "consent", None)):
            return None
        return cls(consent.coach_id, Kind(consent.kinds), consent.pooling, consent.coach_may_upload)

    def less_withdrawn(self, *, shown: "Sharing", wanted: "Sharing") -> "Sharing":
        """This, without whatever was on in `shown` and is off in `wanted`."""

        def keeps(name: str) -> bool:
            return bool(getattr(self, name) and (getattr(wanted, name) or not getattr(shown, name)))

        return Sharing(
            self.coach_id if keeps("coach_id") else None,
            self.kinds & (wanted.kinds | ~shown.kinds),
            keeps("pooling"),
            keeps("coach_may_upload") and keeps("coach_id"),
        )
