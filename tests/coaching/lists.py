"""A coach's lists, read as their pages read them."""

from accounts.selectors import coached_by
from coaching.caseload.attention import standings
from coaching.review.selectors.queue import caseload_findings, in_review_order


def needs_me(coach):
    return [standing for standing in standings(coach, coached_by(coach)) if standing.pressing]


def unreviewed(coach):
    """The ids of the findings in the queue."""
    return [entry.pk for entry in in_review_order(caseload_findings(coach))]
