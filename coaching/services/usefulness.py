"""Learn which families of findings are useful, from what coaches decided and what members answered."""

from collections import Counter

from django.db.models import Count

from coaching.models import Recommendation, Review
from coaching.models.rankings import Usefulness
from coaching.selectors.family_records import answered_advice
from insights.methods.psvi.ranking import usefulness

# New weights have every member ranked afresh. So they wait until one opinion in this many is new.
MANY = 100


def refit_usefulness(*, only_if_quick: bool) -> bool:
    """Whether the weights have changed. It is quick until there are many opinions."""
    last = Usefulness.objects.last() or Usefulness(by_family={}, opinions=0)
    if only_if_quick and last.opinions > MANY:
        return False
    decided = Review.objects.exclude(decision=Review.Decision.SNOOZED)
    opinions = decided.count() + answered_advice().count()
    if abs(opinions - last.opinions) < last.opinions // MANY:
        return False
    liked: Counter[str] = Counter()
    disliked: Counter[str] = Counter()
    feedback = decided.values_list("finding__family", "decision", "recommendation__response")
    for family, decision, response, count in feedback.annotate(Count("pk")):
        (liked if decision == Review.Decision.APPROVED else disliked)[family] += count
        if response:
            (disliked if response == Recommendation.Response.DECLINED else liked)[family] += count
    if (weights := usefulness(liked, disliked)) == last.by_family:
        return False
    fitted = Usefulness.objects.create(by_family=weights, opinions=opinions)
    Usefulness.objects.filter(pk__lt=fitted.pk).delete()
    return True
