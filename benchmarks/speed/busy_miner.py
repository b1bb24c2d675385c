"""Keeps a practice's workers mining, as they do at night. It runs inside the practice."""

import time

from accounts.selectors import coached
from accounts.services.members import mark_changed
from insights.services.mining import owed_mining

LOW = 80  # members still owed; enough to last until the next look


def keep_mining(seconds: float) -> int:
    """Returns how many members were mined. Those whom the visitors changed are not counted."""
    ends, asked = time.monotonic() + seconds, owed_mining().count()
    while time.monotonic() < ends:
        if (owed := owed_mining().count()) < LOW:
            mark_changed(coached())
            asked += owed_mining().count() - owed
        time.sleep(1)
    return asked - owed_mining().count()
