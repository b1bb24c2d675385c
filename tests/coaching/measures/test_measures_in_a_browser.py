from django.urls import reverse
from playwright.sync_api import expect

from tests.coaching.measures.measured import values_of
from tests.real_parts import sign_in


def test_a_coach_defines_and_asks_one_and_the_member_logs_it_offline(practice, live_server, new_page):
    coach = sign_in(new_page(), live_server.url, practice.coach.email)
    coach.get_by_role("link", name="Library").click()
    coach.get_by_role("link", name="Measures").click()
    coach.get_by_label("Name").fill("Water")
    for choice in ("A habit", "More is better", "A number with a unit"):
        coach.get_by_label(choice).check()
    for label, text in (("Lowest", "0"), ("Highest", "15"), ("Unit", "glasses")):
        coach.locator(".range").get_by_label(label).fill(text)
    coach.get_by_role("button", name="Define it").click()
    coach.get_by_label("Mia").check()
    coach.get_by_role("button", name="Ask them").click()
    expect(coach.get_by_text("Their next check-in will ask it.")).to_be_visible()

    phone = sign_in(new_page(390), live_server.url, practice.member.user.email)
    phone.goto(live_server.url + reverse("today"))
    phone.context.set_offline(True)
    phone.locator("summary", has_text="Water").click()
    phone.get_by_placeholder("glasses").fill("2")
    phone.get_by_placeholder("glasses").press("Enter")
    expect(phone.get_by_text("Kept on this device until Cairn has it: Water.")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.locator("#entries")).to_contain_text("2 glasses")
    assert list(values_of(practice.member, "own:water").values()) == [2]


def test_the_librarys_tabs_fit_one_line_of_a_phone(practice, live_server, new_page):
    phone = sign_in(new_page(360), live_server.url, practice.coach.email)
    phone.goto(live_server.url + reverse("measures"))
    assert len({tab.bounding_box()["y"] for tab in phone.locator(".tabs a").all()}) == 1


def test_a_worrying_tag_brings_help_without_leaving_today(practice, live_server, new_page):
    phone = sign_in(new_page(390), live_server.url, practice.member.user.email)
    phone.goto(live_server.url + reverse("today"))
    phone.locator("details:has(> form [name=what][aria-label=Tag]) > summary").click()
    phone.get_by_label("Tag", exact=True).fill("Suicidal")
    phone.get_by_label("Tag", exact=True).press("Enter")
    expect(phone.get_by_text("call your local emergency number")).to_be_in_viewport()
