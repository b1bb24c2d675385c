"""Learn which families of findings are useful, from what coaches decided and what members answered."""

from collections import Counter

from django.db.models import Count

from coaching.advice.models import Recommendation
from coaching.review.models import Review, Usefulness
from insights.methods.psvi.ranking import usefulness


def refit_usefulness() -> None:
    decided = Review.objects.exclude(decision=Review.Decision.SNOOZED)
    liked: Counter[str] = Counter()
    disliked: Counter[str] = Counter()
    feedback = decided.values_list("finding__family", "decision", "recommendation__response")
    for family, decision, response, count in feedback.annotate(Count("pk")):
        (liked if decision == Review.Decision.APPROVED else disliked)[family] += count
        if response:
            (disliked if response == Recommendation.Response.DECLINED else liked)[family] += count
    last = Usefulness.objects.last() or Usefulness(by_family={})
    if (weights := usefulness(liked, disliked)) != last.by_family:
        last.by_family = weights
        last.save()
