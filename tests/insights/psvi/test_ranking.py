from collections import namedtuple

from hypothesis import given
from hypothesis import strategies as st

from insights.methods.psvi.ranking import usefulness, varied_order

Item = namedtuple("Item", "family topic priority")
MONDAYS = Item("weekday_activity", "activity", 0.9)
WEEKENDS = Item("weekday_activity", "activity", 0.85)
SLEEP = Item("short_sleep", "sleep_length", 0.7)


def test_a_second_finding_about_steps_waits_behind_one_about_sleep():
    assert varied_order([WEEKENDS, SLEEP, MONDAYS], {}) == [2, 1, 0]


def test_what_was_found_useful_comes_first_but_one_vote_does_not_decide():
    assert varied_order([MONDAYS, SLEEP], usefulness({"short_sleep": 1}, {})) == [0, 1]
    assert varied_order([MONDAYS, SLEEP], usefulness({"short_sleep": 6}, {})) == [1, 0]
    assert varied_order([MONDAYS, SLEEP], usefulness({}, {"weekday_activity": 6})) == [1, 0]


@given(st.lists(st.builds(Item, st.text("ab"), st.text("ab"), st.floats(0, 1))))
def test_every_finding_is_shown_once(items):
    assert sorted(varied_order(items, {})) == list(range(len(items)))
