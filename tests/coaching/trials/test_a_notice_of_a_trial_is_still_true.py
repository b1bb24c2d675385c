import re

import pytest
import time_machine
from django.core import mail

from coaching.advice.services.restrictions import rule_out
from coaching.notices.services.deliveries import send_deliveries
from coaching.trials.models import Followed, FollowUp
from coaching.trials.selectors.proposals import design
from coaching.trials.services.experiments import agree, propose
from coaching.trials.services.follow_ups import decide, share_follow_up
from insights.catalogue.levers import LEVERS_BY_KEY
from tests.coaching.trials.story import advise, go_to, live, noon, read
from tests.practice import LAST_DAY


@pytest.fixture
def clock():
    with time_machine.travel(noon(LAST_DAY)) as traveller:
        yield traveller


def told():
    send_deliveries()
    return any("shared something" in message.subject for message in mail.outbox)


@pytest.mark.parametrize("meanwhile", ["nothing", "agreed", "ruled out"])
def test_an_offer_is_announced_only_while_it_is_open(mined, clock, meanwhile):
    who = {"member": mined.member, "coach": mined.coach}
    what = {"lever": LEVERS_BY_KEY["alcohol"], "outcome": "resting_hr"}
    offer = propose(**who, **what, days=min(design(**who, **what).detectable))
    if meanwhile == "agreed":
        agree(experiment=offer)
    if meanwhile == "ruled out":
        rule_out(**who, topic="alcohol")
    assert told() == (meanwhile == "nothing")


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_result_is_announced_and_can_be_read_whether_or_not_it_goes_on(mined, clock, goes_on):
    advise(mined)
    live(mined.member, [0] * 28)
    go_to(clock, 28)
    FollowUp.objects.update(verdict="too_early")
    share_follow_up(follow_up=FollowUp.objects.get(), coach=mined.coach)
    if goes_on:
        decide(part=Followed.objects.get(), coach=mined.coach, decision=Followed.Decision.CONTINUED)
    assert told()
    (path,) = {
        re.search(r"/follow-ups/\d+/", each.body)[0] for each in mail.outbox if "shared" in each.subject
    }
    assert "Too early to tell" in read(mined.member, path)
