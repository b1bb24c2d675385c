"""What a member says to advice that the gate has released."""

from collections.abc import Iterable

from coaching.advice.models import Receipt, Recommendation


def respond(recommendation: Recommendation, response: str) -> None:
    mark_read([recommendation])
    recommendation.response = response
    recommendation.save(update_fields=["response"])


def mark_read(recommendations: Iterable[Recommendation]) -> None:
    """The member is being shown these. The first time counts, and later visits write nothing."""
    shown = {recommendation.pk for recommendation in recommendations}
    new = shown - set(Receipt.objects.filter(pk__in=shown).values_list("pk", flat=True))
    Receipt.objects.bulk_create([Receipt(recommendation_id=pk) for pk in new], ignore_conflicts=True)
