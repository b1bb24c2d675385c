"""Handing over and archiving."""

import pytest

from accounts.kinds import EVERYTHING
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import coached_by
from accounts.services.members import archive, assign_coach, set_consent
from accounts.services.staff import set_roles
from coaching.notices.models import Notice
from insights.models import Mined
from insights.services.mining import mine_changed, mine_practice
from tests.coaching.lists import unreviewed
from tests.practice import give_days, join, patterned_days, share, signed_in


def test_after_a_hand_over_neither_coach_sees_a_member_until_they_agree(practice):
    second = join("Pia", practice.coach)
    lead = signed_in(practice.lead)
    lead.post(f"/people/staff/{practice.coach.pk}/hand-over/", {"coach": practice.other_coach.pk})
    assert set(practice.other_coach.coached.all()) == {practice.member, second, practice.other_member}
    asked = {notice.user for notice in Notice.objects.filter(purpose="new_coach")}
    assert asked == {practice.member.user, second.user}
    assert not coached_by(practice.coach)
    assert list(coached_by(practice.other_coach)) == [practice.other_member]
    share(Member.objects.get(pk=second.pk))
    assert set(coached_by(practice.other_coach)) == {second, practice.other_member}


def test_consent_to_a_coach_does_not_come_back_with_them(practice):
    assign_coach(member=practice.member, coach=practice.other_coach)
    assign_coach(member=practice.member, coach=practice.coach)
    assert not coached_by(practice.coach)


def test_a_tick_for_one_coach_does_not_pass_to_their_successor(practice):
    assign_coach(member=Member.objects.get(pk=practice.member.pk), coach=practice.other_coach)
    with pytest.raises(Refused, match="just changed"):
        set_consent(
            member=practice.member,
            coach=practice.coach,
            kinds=EVERYTHING,
            pooling=True,
            coach_may_upload=False,
        )


def test_someone_who_stops_coaching_loses_their_members(practice):
    set_roles(user=practice.coach, is_lead=False, is_coach=False)
    assert not practice.coach.coached.exists()


def test_an_archived_member_leaves_the_coach_and_mining_and_keeps_their_data(mined):
    member = mined.member
    assert unreviewed(mined.coach)
    signed_in(mined.lead).post(f"/people/members/{member.pk}/archive/")
    assert not unreviewed(mined.coach) and "Mia" not in signed_in(mined.coach).get("/members/").text
    before = Mined.objects.get(member=member).revision
    give_days(member, patterned_days(5, seed=1))
    mine_changed()
    mine_practice()
    assert Mined.objects.get(member=member).revision == before
    assert signed_in(member).get(f"/api/v1/members/{member.pk}/days/").json()["count"] == 120


def test_an_archived_member_gets_a_coach_only_once_restored(practice):
    member, lead = practice.member, signed_in(practice.lead)
    archive(member=member)
    assert "Mia" not in lead.get("/people/").text and "Mia" in lead.get("/people/?archived").text
    with pytest.raises(Refused, match="archived"):
        assign_coach(member=member, coach=practice.coach)
    lead.post(f"/people/members/{member.pk}/archive/", {"restore": ""})
    assign_coach(member=member, coach=practice.coach)
    share(member)
    assert list(coached_by(practice.coach)) == [member]


def test_a_member_can_page_back_to_every_day_on_which_a_coach_looked(practice):
    for day in range(1, 21):
        for what in ("summary", "trends"):
            practice.member.accesses.create(viewer=practice.coach, what=what, date=f"2026-06-{day:02}")
    first, second = (
        signed_in(practice.member).get(f"/settings/privacy/?page={page}").text for page in (1, 2)
    )
    assert (first + second).count("Cleo opened your summary, trends.") == 20
    assert "20 Jun" in first and ">1 Jun" in second
