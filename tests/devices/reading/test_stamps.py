from datetime import UTC, datetime

import pytest

from devices.reading.stamps import utc_moments

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC).timestamp()
WITH_OFFSETS = ["2026-03-04T12:00:00Z", "2026-03-04T13:00:00+01:00", "2026-03-04T07:00:00.000-05:00"]


@pytest.mark.parametrize("odd", [[], ["2026-03-04T12:00:00"], ["4 March 2026 12:00"]])
def test_a_stamp_without_an_offset_or_in_other_words_changes_no_other(odd):
    texts = WITH_OFFSETS + odd
    assert utc_moments(texts) == [NOON] * len(texts)
