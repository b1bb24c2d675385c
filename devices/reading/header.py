"""Knowing a table by its column names, however they are spelled."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

# Given the `column_key` of each cell in a row, says whether that row is the header.
HeaderTest = Callable[[Sequence[str]], bool]

LONGEST_NAME = 300


@lru_cache(maxsize=2**15)  # more than the widest table has
def column_key(name: str) -> str:
    """A name without its case, accents, spacing, punctuation and HTML: 'Total Bedtime ' is 'totalbedtime'.

    An Android package before it goes too, as in 'com.samsung.health.sleep.start_time'.
    """
    text = re.sub(r"(?i)<[^<>]*>|^\W*com(\.\w+){2,}\.", "", name[:LONGEST_NAME])
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def having(*columns: str | Sequence[str]) -> HeaderTest:
    """A header with all of these columns. A column is a name, or a sequence of the names that it goes by."""
    wanted = [set(map(column_key, [names] if isinstance(names, str) else names)) for names in columns]
    return lambda keys: all(not names.isdisjoint(keys) for names in wanted)


def any_of(*tests: HeaderTest) -> HeaderTest:
    return lambda keys: any(test(keys) for test in tests)
