from datetime import time, timedelta

import numpy as np

from accounts.kinds import EVERYTHING, Kind
from coaching.diary.selectors import questions
from coaching.intake.services import save_intake
from devices.daytable import day_table
from devices.services.roster import add_shifts
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.methods.trials.adherence import on_target
from tests.coaching.diary.conftest import DAY, at
from tests.practice import share, signed_in


def work_a_night(member, day=DAY):
    add_shifts(member=member, dates=[day], starts=time(19, 30), ends=time(8))


def test_she_is_not_thought_to_sleep_at_work(mia, clock):
    work_a_night(mia)
    assert "Slept and woken" not in signed_in(mia).get("/me/").text
    clock.move_to(at("14:30", 1).timestamp())
    asked = questions(mia, DAY)
    assert time(8) <= asked.likely[0] <= asked.bedtime


def test_she_is_asked_for_her_roster_and_her_coach_sees_it_while_she_shares(mia):
    save_intake(member=mia, answers={"work": "days"})
    assert "/me/roster/" not in signed_in(mia).get("/me/").text
    save_intake(member=mia, answers={"work": "shifts"})
    assert "Add your next shifts" in signed_in(mia).get("/me/").text
    work_a_night(mia, DAY + timedelta(3))
    assert "Add your next shifts" not in signed_in(mia).get("/me/").text
    assert "19:30 to 08:00" in signed_in(mia.coach).get(f"/members/{mia.pk}/").text
    share(mia, kinds=EVERYTHING & ~Kind.HABITS)
    assert "19:30" not in signed_in(mia.coach).get(f"/members/{mia.pk}/").text


def test_night_shifts_do_not_count_against_a_regular_bedtime():
    week = [{"bedtime": 23 * 60}] * 4 + [{"bedtime": 9 * 60, "tag:night_shift": 1}] * 3
    table = day_table([DAY + timedelta(n) for n in range(28)], week * 4)
    kept = on_target(table, LEVERS_BY_KEY["steady_bedtime"], 30, {})
    np.testing.assert_array_equal(kept[-7:], [1, 1, 1, 1, np.nan, np.nan, np.nan])


def test_her_roster_leads_with_the_shifts_to_come(mia):
    for days in (-5, 3):
        work_a_night(mia, DAY + timedelta(days))
    folded, shown = signed_in(mia).get("/me/roster/").text.split("Earlier shifts")[1].split("</details>")
    assert f"{DAY - timedelta(5):%a %-d %b}" in folded and f"{DAY + timedelta(3):%a %-d %b}" in shown
