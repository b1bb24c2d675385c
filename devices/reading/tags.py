"""A diary's words as tags. Such an app records only a yes, so a no has to be told from not keeping notes."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from devices.metrics import TAG_PREFIX
from devices.reading.source import Context

PAUSE = timedelta(days=30)  # after this long without a note, the member has stopped
MOST_WITH_A_NO = 200  # the commonest; thousands of tags would each add a value to every day


def tags_by_row(
    starts: Sequence[datetime | None], words: Iterable[Iterable[str]], context: Context
) -> list[dict[str, float]]:
    """A tag is 0 on a row in a stretch of note keeping, if the member was using that tag at the time."""
    given = [set(map(context.tag, row)) - {TAG_PREFIX} for row in words]
    noted = sorted((start, sorted(tags)) for start, tags in zip(starts, given, strict=True) if start and tags)
    times = [start for start, _ in noted]
    first = {tag: start - PAUSE for start, tags in reversed(noted) for tag in tags}
    last = {tag: start + PAUSE for start, tags in noted for tag in tags}
    usual = dict(Counter(tag for _, tags in noted for tag in tags).most_common(MOST_WITH_A_NO))

    def keeping_notes(start: datetime) -> bool:
        after = bisect_left(times, start)
        return 0 < after < len(times) and times[after] - times[after - 1] <= PAUSE

    return [
        {tag: 0.0 for tag in usual if first[tag] <= start <= last[tag]} | dict.fromkeys(tags, 1.0)
        if start and (tags or keeping_notes(start))
        else {}
        for start, tags in zip(starts, given, strict=True)
    ]
