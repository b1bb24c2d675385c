"""What the phase does to findings, ranges, alerts and charts, and that it all goes with the consent."""

import re
from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse

from accounts.forms.settings import ConsentForm
from accounts.kinds import EVERYTHING, USUAL, Kind
from accounts.models import Member
from cairn.demo.simulation.cycles import cycling
from coaching.caseload.selectors.trends import trends
from coaching.diary.services.cycle import add_period
from insights.selectors import finding_text
from insights.services.catalogue import accept_catalogue
from tests.cairn.privacy.test_what_is_withheld_shows_nowhere import catch_up, pages, paths
from tests.coaching.lists import needs_me
from tests.practice import LAST_DAY, give_days, share, signed_in

DAYS = 182
TELLING = re.compile(
    r"luteal|menstru|before a period|of (?:their|your) cycle|period day|\"period\":|\bpms\b", re.I
)
STARTS = range(26, 26 + 6 * 28, 28)  # in days before the last, which is late in a cycle


def days_of(columns):
    return {
        LAST_DAY - timedelta(DAYS - 1 - n): {name: float(values[n]) for name, values in columns.items()}
        for n in range(DAYS)
    }


def give_cycles(member, fall=0):
    """HRV is 12 ms lower in the last five days of each cycle, and 8 ms in the eight before those."""
    random, days = np.random.default_rng(0), {}
    for back in range(DAYS):
        day = (STARTS[0] - back) % 28
        hrv = random.normal(60, 1) - 8 * (day >= 15) - 4 * (day >= 23) - fall * (back < 4)
        days[LAST_DAY - timedelta(back)] = {"hrv_ms": round(hrv, 1), "period": int(day < 4)}
    give_days(member, days)
    catch_up()


def alerts(coach):
    return [reason.text for each in needs_me(coach) for reason in each.news if "usual range" in reason.text]


def test_it_is_off_until_chosen_and_nobody_is_said_to_withhold_it(practice):
    newcomer = Member.objects.create(handle="p1", name="p1")
    assert Kind.CYCLE in newcomer.analysed_kinds  # a history that nobody has claimed
    assert Kind.CYCLE not in ConsentForm(None, member=newcomer).initial["kinds"]
    share(practice.member, kinds=USUAL)
    assert "does not share" not in signed_in(practice.coach).get(f"/members/{practice.member.pk}/").text


@pytest.mark.usefixtures("now")
def test_what_the_phase_moves_makes_no_rule_and_is_told_as_her_own_pattern(practice):
    mia = practice.member
    give_days(mia, days_of(cycling(np.random.default_rng(4), DAYS, swing=2).columns))
    accept_catalogue(lead=practice.lead)
    share(mia, kinds=USUAL)
    catch_up()
    standing = mia.findings.filter(standing=True)
    false_rules = standing.filter(type="rule", facts__outcome__in=("resting_hr", "hrv_ms"))
    assert false_rules.exists() and not standing.filter(facts__context_a="luteal").exists()
    share(mia)
    catch_up()
    assert not false_rules.exists()
    own = standing.get(facts__context_a="luteal", facts__measurement="resting_hr")
    assert own.facts["difference"] == pytest.approx(5.4, abs=1.2) and own.priority
    assert finding_text(own, {}).sentence.startswith("In the two weeks before a period, your resting heart")
    give_days(mia, {LAST_DAY - timedelta(400): {"hormonal_contraception": 1}})
    catch_up()
    assert not [each for each in standing.all() if Kind.CYCLE & each.kinds]


@pytest.mark.usefixtures("now")
def test_the_range_follows_the_phase_and_an_illness_still_raises_an_alert(practice):
    give_cycles(practice.member)
    (trend,) = trends(practice.member, EVERYTHING, 30)
    assert trend.chart["high"][-1] < 55 < trend.chart["low"][-20] and not alerts(practice.coach)
    give_cycles(practice.member, fall=20)
    assert "for this phase of their cycle" in alerts(practice.coach)[0]


@pytest.mark.usefixtures("now")
def test_a_withdrawal_at_once_gives_the_ranges_and_alerts_of_someone_who_never_chose_it(practice):
    def seen():
        shown = (reverse("members"), reverse("member_trends", args=[mia.pk]), reverse("days", args=[mia.pk]))
        return alerts(practice.coach), pages(coach, shown)

    mia, coach = practice.member, signed_in(practice.coach)
    share(mia, kinds=USUAL)
    give_cycles(mia, fall=20)
    never = seen()
    share(mia)
    catch_up()
    assert seen()[0] != never[0] and "Shaded: the two weeks" in seen()[1][reverse("days", args=[mia.pk])]
    share(mia, kinds=USUAL)
    assert seen() == never


def test_no_route_speaks_of_the_cycle_once_it_is_withdrawn_before_or_after_the_workers_run(full):
    def telling():
        found = {path: TELLING.findall(text) for path, text in pages(coach, paths(full)).items()}
        return {path: words for path, words in found.items() if words}

    mia, coach = full.member, signed_in(full.coach)
    share(mia, kinds=USUAL)
    for_anyone = telling()  # lists of every metric or kind to choose from
    assert not [path for path in for_anyone if path.startswith("/members/") and "/goals/" not in path]
    share(mia)
    give_days(mia, {LAST_DAY - timedelta(2): {"tag:pms": 1, "tag:menstruating": 1}})
    give_cycles(mia, fall=20)
    full.approve(mia.findings.get(facts__context_a="luteal"), "Lower before a period.", "Go gently.")
    assert len(telling()) > len(for_anyone) + 6
    share(mia, kinds=USUAL)
    assert telling() == for_anyone
    catch_up()
    assert telling() == for_anyone


def test_a_day_on_which_only_a_period_was_logged_changes_nothing_that_the_coach_sees(full, now):
    now.shift(timedelta(5))
    share(full.member, kinds=USUAL)
    catch_up()
    coach = signed_in(full.coach)
    before = pages(coach, [path for path in paths(full) if coach.get(path).status_code == 200])
    add_period(member=full.member, first=LAST_DAY + timedelta(2), last=LAST_DAY + timedelta(4))
    catch_up()
    assert not [path for path, text in pages(coach, before).items() if text != before[path]]
