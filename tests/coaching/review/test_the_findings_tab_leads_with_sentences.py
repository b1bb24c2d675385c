import csv
import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from insights.services.mining import mine_practice
from tests.coaching.review.test_the_queue_is_short_and_does_not_repeat import all_that_ever_comes
from tests.practice import LAST_DAY, give_days, share, signed_in


def tab(practice):
    return signed_in(practice.coach).get(reverse("member_findings", args=[practice.member.pk])).text


def test_good_news_is_in_the_summary_and_never_in_the_queue(desk):
    page = tab(desk)
    order = [page.index(words) for words in ("In your queue", "Going well", "Enough steps", "<table")]
    assert order == sorted(order)
    assert not [topic for topic in all_that_ever_comes(desk) if "good news" in topic]


def test_the_export_gives_an_action_only_where_there_is_a_card(desk):
    call_command("export_data", "insights", stdout=(out := io.StringIO()))
    actions = {row["family"]: row["action"] for row in csv.DictReader(io.StringIO(out.getvalue()))}
    assert actions["enough_steps"] == "" and "steps a day" in actions["weekday_activity"]


def live(practice, habit, noise, harm=0):
    """The habit does nothing to sleep, and `harm` to the pulse."""
    random, days = np.random.default_rng(2), {}
    for back in range(200):
        did = int(random.integers(2))
        days[LAST_DAY - timedelta(back)] = {
            habit: did,
            "sleep_minutes": round(random.normal(450, noise)),
            "resting_hr": round(random.normal(60, 6) + harm * did),
        }
    give_days(practice.member, days)
    mine_practice()


def test_a_bounded_effect_is_told_while_its_data_is_shared(practice):
    live(practice, "tag:screen_in_bed", noise=20)
    assert "Your time asleep differs by under" in tab(practice)
    share(practice.member, kinds=EVERYTHING & ~Kind.HABITS)
    assert "by under" not in tab(practice)


@pytest.mark.parametrize(
    ("habit", "noise", "harm"),
    [("tag:screen_in_bed", 70, 0), ("tag:alcohol", 20, 0), ("tag:screen_in_bed", 20, 8)],
    ids=["a wide interval", "harmful in itself", "harmful to this member"],
)
def test_nothing_else_is_said_to_matter_little(practice, habit, noise, harm):
    live(practice, habit, noise, harm)
    assert "by under" not in tab(practice)
