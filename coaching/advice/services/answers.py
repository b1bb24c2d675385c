"""What a member says to advice that the gate has released."""

from collections.abc import Iterable

from django.db import transaction

from accounts.refusal import Refused
from accounts.services.members import lock_member
from accounts.storage_faults import skipped_if_full
from coaching.advice.models import Receipt, Recommendation
from coaching.advice.selectors.state import state_of


@transaction.atomic
def respond(recommendation: Recommendation, response: str) -> None:
    lock_member(recommendation.member_id)
    if (state := state_of(recommendation)).is_over:
        raise Refused(f"This advice needs no answer any more. {state.meaning}")
    mark_read([recommendation])
    recommendation.response = response
    recommendation.save(update_fields=["response"])


def mark_read(recommendations: Iterable[Recommendation]) -> None:
    """The member is being shown these. The first time counts, and later visits write nothing."""
    shown = {recommendation.pk for recommendation in recommendations}
    new = shown - set(Receipt.objects.filter(pk__in=shown).values_list("pk", flat=True))
    with skipped_if_full("that advice was read"):
        Receipt.objects.bulk_create([Receipt(recommendation_id=pk) for pk in new], ignore_conflicts=True)
