"""A queue's cards come ten at a time. The page asks for the next as the coach works down."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest

SIZE = 10
MOST_ON_A_PAGE = 200  # their ids must fit in an address


class Batch(NamedTuple):
    ids: list[int]
    more: int
    next_query: str  # empty if the page is to fetch no more
    is_added: bool  # to a page that is open already


def next_batch(request: HttpRequest, waiting: Sequence[int]) -> Batch:
    """The queue changes with each decision, so the page names the cards that it has, and not a place."""
    on_page = [pk for pk in request.GET.get("shown", "").split("-") if pk]
    unseen = [pk for pk in waiting if str(pk) not in on_page]
    ids, more = unseen[:SIZE], len(unseen[SIZE:])
    on_page += map(str, ids)
    next_query = f"?shown={'-'.join(on_page)}" if more and len(on_page) < MOST_ON_A_PAGE else ""
    return Batch(ids, more, next_query, is_added="HX-Request" in request.headers)
