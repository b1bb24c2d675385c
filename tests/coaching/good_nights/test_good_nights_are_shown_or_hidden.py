from datetime import timedelta

import pytest
from django.template import Context, Template
from django.test import RequestFactory
from django.urls import reverse
from playwright.sync_api import expect

from accounts.kinds import Kind
from coaching.good_nights.selectors import good_nights_of, scores_hidden
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.practice import LAST_DAY, give_days, patterned_days, share, signed_in
from tests.real_parts import sign_in
from tests.routes import MEMBER, all_routes

SCORE = "Good nights lately"


def give_nights(member, count=20, **values):
    give_days(member, {LAST_DAY - timedelta(back): values for back in range(count)})


def seen_by(user, member):
    """The panel and the page."""
    request = RequestFactory().get("/")
    request.user = user
    context = Context({"request": request, "member": member})
    panel = Template("{% load good_nights %}{% good_night_panel member %}").render(context)
    return panel, signed_in(user).get(reverse("good_nights", args=[member.pk])).text


def set_hidden(user, member, hidden):
    signed_in(user).post(reverse("hide_scores", args=[member.pk]), {} if hidden else {"show": ""})


@pytest.fixture
def member(practice):
    give_nights(practice.member, sleep_minutes=430, sleep_quality_pct=70)
    return practice.member


def test_the_members_own_definition_judges_past_nights_afresh(member):
    assert good_nights_of(member).good == 20
    chosen = {"least_asleep_minutes": 420, "guess_in_ten": 6, "guess_nights": 10, "goal_in_week": 4}
    for change, good in (({"quality_over_pct": 75}, 0), ({}, 20), ({"least_asleep_minutes": 450}, 0)):
        assert signed_in(member).post(reverse("define_good_night"), chosen | change).status_code == 302
        assert good_nights_of(member).good == good
    assert good_nights_of(member).prior.mean == pytest.approx(0.6)


def test_a_guess_of_never_or_always_is_refused(member):
    chosen = {"least_asleep_minutes": 420, "guess_in_ten": 10, "guess_nights": 10, "goal_in_week": 4}
    assert (
        "guess_in_ten" in signed_in(member).post(reverse("define_good_night"), chosen).context["form"].errors
    )


def test_time_in_bed_is_never_counted_as_sleep(practice):
    give_nights(practice.member, in_bed_minutes=540, bedtime=1320, wake_time=420, sleep_quality_pct=90)
    for text in seen_by(practice.member.user, practice.member):
        assert SCORE not in text and "20 nights have only time in bed" in text


def test_today_shows_the_share_once_its_fold_is_opened(practice, live_server, new_page):
    give_nights(practice.member, sleep_minutes=480)
    page = sign_in(new_page(), live_server.url, practice.member.user.email)
    page.get_by_text("Good nights", exact=True).click()
    expect(page.locator("details", has_text="Good nights")).to_contain_text(SCORE)


def test_a_new_member_is_told_what_will_come_when(practice):
    panel, page = seen_by(practice.member.user, practice.member)
    assert not panel.strip() and "After 5 nights" in page
    give_nights(practice.member, 2, sleep_minutes=300)
    assert "After 3 more nights" in seen_by(practice.member.user, practice.member)[0]


def test_a_poor_run_is_told_as_the_past_and_never_as_tonight(practice):
    give_nights(practice.member, 200, sleep_minutes=300)
    for text in seen_by(practice.member.user, practice.member):
        assert SCORE in text and "not a forecast" in text and "28 Jun 2026" in text
        assert "tonight" not in text.lower() and "bad night" not in text


@pytest.mark.parametrize("who", ["member", "coach"])
def test_either_can_hide_scores_from_the_member_and_only_they_can_undo_it(practice, member, who):
    hider, other = (member.user, practice.coach)[:: 1 if who == "member" else -1]
    set_hidden(hider, member, True)
    set_hidden(other, member, False)
    panel, page = seen_by(member.user, member)
    assert scores_hidden(member) and not panel.strip()
    assert "Scores are hidden" in page and SCORE not in page and "data-chart" not in page
    assert all(SCORE in text for text in seen_by(practice.coach, member))
    set_hidden(hider, member, False)
    assert all(SCORE in text for text in seen_by(member.user, member))


def test_a_coachs_choice_lapses_when_there_is_no_coach_to_undo_it(practice, member):
    set_hidden(practice.coach, member, True)
    member.coach = None
    member.save()
    assert not scores_hidden(member)


def test_a_coach_sees_nothing_of_sleep_that_is_not_shared_and_each_look_is_logged(practice, member):
    share(member, kinds=Kind.ACTIVITY)
    for text in seen_by(practice.coach, member):
        assert "does not share" in text and SCORE not in text and "data-chart" not in text
    assert member.accesses.filter(viewer=practice.coach, what="good nights").exists()


@pytest.mark.parametrize("score", ["sleep_quality_pct", "sleep_efficiency_pct"])
def test_no_route_shows_a_member_a_nights_score_while_scores_are_hidden(practice, score):
    mia, days = practice.member, patterned_days()
    for values in days.values():
        values[score] = round(143 - values.pop("resting_hr"))  # each drink costs four points
    days[LAST_DAY - timedelta(1)][score] = 86.25
    give_days(mia, days)
    accept_catalogue(lead=practice.lead)
    mine_practice()
    practice.approve(mia.findings.get(facts__outcome=score), text="Drinks cost you.")
    paths = [
        reverse(route.name, args=route.args) for route in all_routes(practice) if MEMBER in route.allowed
    ]
    paths.remove(reverse("api_schema"))  # slow

    def showing(who):
        client = signed_in(who)
        return {path for path in paths if b"86.25" in client.get(path).getvalue() and "download" not in path}

    api = reverse("api_recommendation", args=[mia.recommendations.exclude(review=None).get().pk])
    assert {reverse("today"), api} <= showing(mia)
    set_hidden(mia.user, mia, True)
    assert not showing(mia)
    assert "Drinks cost you." in signed_in(mia).get(reverse("today")).text
    assert "86.25" in signed_in(practice.coach).get(api).text
    # A page folds the sentence away, since it may quote a score. An app has no fold.
    assert [signed_in(who).get(api).json()["text"] for who in (mia, practice.coach)] == [
        "",
        "Drinks cost you.",
    ]
