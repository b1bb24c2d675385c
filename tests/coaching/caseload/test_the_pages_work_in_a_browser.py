import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from accounts.models import Member
from coaching.advice.services.sending import write_own
from coaching.caseload.models import Case
from coaching.caseload.services.summaries import refresh_summaries
from coaching.intake.services import save_intake
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from tests.coaching.lists import needs_me
from tests.practice import LAST_DAY, give_days, join, patterned_days
from tests.real_parts import sign_in


def test_a_coach_marks_as_seen_searches_and_keeps_goals_with_no_page_load(practice, live_server, new_page):
    zoe = join("Zoe", practice.coach)
    Member.objects.filter(pk=zoe.pk).update(name="Zoë <b>")
    Case.objects.create(member=zoe, coach=practice.coach, group="Nights")
    save_intake(member=zoe, answers={"snores": True})
    page = sign_in(new_page(), live_server.url, practice.coach.email)
    page.goto(f"{live_server.url}/members/")
    page.get_by_role("button", name="Seen").press("Enter")
    expect(page.get_by_role("button", name="Not seen")).to_be_focused()
    assert not needs_me(practice.coach)
    page.get_by_label("Search by name").fill("zoe")
    expect(page.locator(".who")).to_have_text(["Zoë <b>"])
    page.get_by_label("Search by name").fill("")
    expect(page.locator(".who")).to_have_text(["Mia", "Zoë <b>"])
    page.get_by_label("Group").select_option("Nights")
    expect(page.locator(".who")).to_have_text(["Zoë <b>"])

    page.locator(".who").click()
    page.get_by_label("A new goal").fill("Walk <i>daily</i>")
    page.keyboard.press("Enter")
    expect(page.locator("#goals:not(.htmx-settling, .htmx-added) label")).to_have_count(1)
    page.get_by_label("Walk <i>daily</i>").check()
    expect(page.get_by_text("Reached")).to_be_visible()
    assert zoe.goals.get().reached


def test_the_fullest_report_prints_on_one_sheet(practice, live_server, new_page):
    member, long = practice.member, "quite a few words " * 11
    poorly = {"hrv_ms": 50, "sleep_latency_minutes": 45}
    give_days(member, {day: values | poorly for day, values in patterned_days().items()})
    answers = {
        "birth_year": 1990,
        "sex": "female",
        "height_cm": 170,
        "work": "shifts",
        "medication": long * 9,
    }
    signs = dict.fromkeys(("snores", "dozes_driving", "pregnant"), True)
    save_intake(member=member, answers=answers | signs, goals=[f"{n}{long}" for n in range(9)])
    for number in range(5):
        write_own(member=member, coach=practice.coach, title=f"{number}{long}", text=long, action=long)
    send_message(side=Side(member), text="Hello")
    refresh_summaries()
    page = sign_in(new_page(), live_server.url, practice.coach.email)
    page.goto(f"{live_server.url}/members/{member.pk}/report/")
    expect(page.locator("canvas")).to_have_count(4)
    expect(page.get_by_text("And 3 more.")).to_be_visible()
    expect(page.locator("section", has_text="Goals").get_by_text(f"0{long}")).to_be_visible()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper


@pytest.mark.parametrize("width", [1280, 390])
def test_long_charted_goals_print_whole_on_one_sheet_from_dark_mode(practice, live_server, new_page, width):
    member, long = practice.member, "Quite a few WORDS of mine, " * 7
    give_days(member, patterned_days())
    signs = dict.fromkeys(("snores", "dozes_driving", "pregnant"), True)
    save_intake(
        member=member, answers={"medication": long * 9} | signs, goals=[f"{n}{long}" for n in range(4)]
    )
    for name, target in (("steps", 12000), ("sleep_minutes", 480)):
        numbers = {"metric": name, "target": target, "at_least": True, "set_on": LAST_DAY - timedelta(40)}
        member.goals.create(text=f"{long}{name[:5]}.", due=LAST_DAY + timedelta(60), **numbers)
    action = f"{long * 10}Stop if it hurts."
    write_own(member=member, coach=practice.coach, title=long, text="", action=action)
    refresh_summaries()
    page = sign_in(new_page(width, color_scheme="dark"), live_server.url, practice.coach.email)
    page.goto(f"{live_server.url}/members/{member.pk}/report/")
    expect(page.locator(".track")).to_have_count(2)
    for words in (f"{long}steps.", f"{long}sleep.", action):
        expect(page.get_by_text(words)).to_be_visible()
    assert "…" not in page.locator(".sheet").inner_text()
    inks = "[...document.querySelectorAll('.sheet :is(p, h2, dt, dd)')].map(e => getComputedStyle(e).color)"
    page.evaluate(f"() => addEventListener('beforeprint', () => (window.inks = {inks}))")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper
    for ink in page.evaluate("() => window.inks"):
        assert sum(map(int, re.findall(r"\d+", ink)[:3])) < 3 * 110, ink


def test_the_report_prints_advice_whole_and_in_dark_ink_from_dark_mode(practice, live_server, new_page):
    give_days(practice.member, patterned_days())
    action = "Walk after lunch on the days that you work from home. " * 5 + "Stop if the knee hurts."
    for number in range(4):
        write_own(
            member=practice.member, coach=practice.coach, title=f"Walk {number}", text="", action=action
        )
    page = sign_in(new_page(color_scheme="dark"), live_server.url, practice.coach.email)
    page.goto(f"{live_server.url}/members/{practice.member.pk}/report/")
    expect(page.get_by_text(action)).to_have_count(4)
    page.evaluate("() => addEventListener('beforeprint', () => (window.ink = Chart.defaults.color))")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
    assert page.evaluate("() => [window.ink, Chart.defaults.color]") == ["#56625f", "#a3b0ac"]
