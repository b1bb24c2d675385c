from datetime import timedelta

import numpy as np
from django.urls import reverse

from accounts.kinds import USUAL
from coaching.trials.models import FollowUp
from tests.coaching.trials.story import START, advise, go_to, read
from tests.practice import give_days, share, signed_in


def test_advice_given_after_a_luteal_phase_gets_no_credit_for_its_end(mined, clock):
    """Her pulse is 6 higher before each period. The four weeks after the advice hold only 5 such days."""
    random, days = np.random.default_rng(0), {}
    for day in range(-144, 37):
        pulse = round(random.normal(55, 1) + 6 * (day % 36 >= 23), 1)
        days[START + timedelta(day)] = {"resting_hr": pulse, "period": int(day % 36 < 4)}
        days[START + timedelta(day)]["alcohol_drinks"] = int(day < 0)
    advise(mined)
    give_days(mined.member, days)
    go_to(clock, 28)
    follow_up = FollowUp.objects.get()
    (outcome,) = follow_up.result["outcomes"]
    assert outcome["plain"] > 4 and abs(outcome["effect"]["size"]) < 0.5 and follow_up.verdict == "no_sign"
    page = reverse("follow_up", args=[follow_up.pk])
    assert "menstrual cycle is allowed for" in read(mined.coach, page)
    share(mined.member, kinds=USUAL)
    assert signed_in(mined.coach).get(page).status_code == 404
