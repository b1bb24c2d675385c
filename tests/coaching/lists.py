"""A coach's lists, read as their pages read them: in the stored order, once that has caught up."""

from accounts.selectors import coached_by
from coaching.attention import standings
from coaching.selectors.caseload import headcount, most_pressing_first
from coaching.selectors.queue import in_review_order
from coaching.services.rankings import catch_up


def needs_me(coach):
    catch_up(coached_by(coach))
    pressing = most_pressing_first(coach)[: headcount(coach).pressing]
    return [standings(coach, [member])[0] for member in pressing]


def unreviewed(coach):
    """The ids of the findings in the queue."""
    catch_up(coached_by(coach))
    return [row.pk for row in in_review_order(coach)]
