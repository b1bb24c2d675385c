from collections import Counter

import pytest
from playwright.sync_api import expect

from coaching.advice.models import Recommendation
from coaching.advice.services.sending import write_own
from coaching.review.models import Review
from coaching.review.services.decisions import reject
from tests.coaching.review.desk import add_twins, queued, rule
from tests.real_parts import sign_in, slow_link


def open_queue(new_page, live_server):
    page = sign_in(new_page(), live_server.url, "cleo@example.org")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.goto(f"{live_server.url}/queue/")
    return page, page.locator("article.review")


def test_a_coach_clears_twenty_cards_by_keyboard_alone_with_no_page_load(live_server, desk, new_page):
    add_twins(desk, 6)
    reject(finding=queued(desk)[20].finding, coach=desk.coach, reason="unsuitable")  # 21 cards, less one
    page, cards = open_queue(new_page, live_server)
    expect(cards).to_have_count(20)
    page.evaluate("window.stayed = true")

    for number, key in enumerate("agr3s" * 4):
        expect(cards.nth(number)).to_be_focused()
        if number == 0:
            page.keyboard.press("e")
            page.keyboard.type(" Ask us, gladly.")  # holds the keys a, s, u and g
            page.keyboard.press("Escape")
        if number == 3:  # second thoughts on the card before
            page.keyboard.press("u")
            expect(cards.nth(2)).to_be_focused()
            page.keyboard.press("2")
            expect(cards.nth(3)).to_be_focused()
        page.keyboard.press(key)

    expect(page.locator("#end")).to_be_focused()
    expect(page.locator("[data-sending]")).to_have_count(0)
    assert page.evaluate("window.stayed") and not queued(desk)
    decisions = Counter(Review.objects.exclude(reason="unsuitable").values_list("decision", "reason"))
    assert decisions == {
        ("approved", ""): 8,
        ("rejected", "not_useful"): 3,
        ("rejected", "known"): 1,
        ("rejected", "doubtful"): 4,
        ("snoozed", ""): 4,
    }
    assert Recommendation.objects.order_by("pk")[0].action.endswith(" Ask us, gladly.")


def test_more_cards_come_as_the_coach_works_down_each_of_them_once(live_server, desk, new_page):
    add_twins(desk, 7)
    page, cards = open_queue(new_page, live_server)
    expect(cards).to_have_count(20)
    expect(page.locator("#end")).to_contain_text("4 more")

    for number, key in enumerate("rs" + "j" * 8):
        expect(cards.nth(number)).to_be_focused()
        page.keyboard.press(key)

    expect(page.locator("#end")).to_have_text("That is the end of the queue.")
    expect(cards.nth(10)).to_be_focused()
    ids = cards.evaluate_all("cards => cards.map(card => card.id)")
    assert len(ids) == len(set(ids)) == 24
    assert cards.last.locator("canvas").evaluate("canvas => !!Chart.getChart(canvas)")


def test_a_refusal_is_pointed_out_and_an_approval_warns_the_next_card(live_server, desk, new_page):
    for title in ("One", "Two"):
        write_own(member=desk.member, coach=desk.coach, title=title, text="", action="Do.")
    page, cards = open_queue(new_page, live_server)
    page.keyboard.press("j")
    expect(cards.nth(1)).to_be_focused()
    page.keyboard.press("k")

    cards.first.get_by_label("Target", exact=True).fill("99999")
    page.keyboard.press("Enter")
    page.keyboard.press("a")
    expect(cards.first.get_by_role("alert")).to_contain_text("A safe target")
    expect(cards.nth(1)).to_be_focused()
    page.get_by_role("link", name="Not done: Mia").click()
    expect(cards.first).to_be_focused()

    cards.first.get_by_label("Send without a target").check()
    cards.nth(1).get_by_label("What to try").fill("Half typed")
    cards.first.get_by_role("button", name="Approve").click()
    expect(cards.first.get_by_text("No email was sent")).to_be_visible()
    expect(cards.nth(1).get_by_text("already has 3 open")).to_be_visible()
    expect(cards.nth(1).get_by_label("What to try")).to_have_value("Half typed")

    page.context.set_offline(True)
    expect(cards.nth(1)).to_be_focused()
    page.keyboard.press("s")
    expect(cards.nth(1).get_by_role("alert")).to_contain_text("did not get through")


@pytest.mark.parametrize("latency", [0, 400])
def test_a_sentence_typed_straight_after_an_approval_goes_into_the_next_box(
    live_server, desk, new_page, latency
):
    add_twins(desk, 2)
    page, cards = open_queue(new_page, live_server)
    slow_link(page, latency)
    sentence = " Start gradually, as agreed: 2 or 3 days, and ask us."
    page.keyboard.type("ae" + sentence, delay=15)

    expect(cards.first).to_contain_text("Approved.")
    box = cards.nth(1).get_by_label("What to try")
    expect(box).to_be_focused()
    assert box.input_value().endswith(sentence)
    assert list(Review.objects.values_list("decision", flat=True)) == ["approved"]


def test_no_stray_sentence_double_click_or_quick_undo_decides_another_card(live_server, desk, new_page):
    add_twins(desk, 1)
    page, cards = open_queue(new_page, live_server)
    slow_link(page, 400)
    cards.first.get_by_role("button", name="Approve").dblclick(delay=30)
    page.keyboard.type("su")  # both before any answer
    page.keyboard.type("Try a regular glass of water", delay=15)

    expect(cards.first).to_contain_text("Approved.")
    expect(page.locator("[data-sending]")).to_have_count(0)
    expect(cards.nth(1)).to_be_focused()
    assert list(Review.objects.values_list("decision", flat=True)) == ["approved"]


def test_a_laptop_shows_approve_and_every_column_of_the_evidence(live_server, desk, new_page):
    page, cards = open_queue(new_page, live_server)
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(cards.first.get_by_role("button", name="Approve")).to_be_in_viewport(ratio=1)
    cards.first.get_by_text("Topic and days").click()
    page.evaluate("() => scrollTo(0, 0)")
    expect(cards.first.get_by_role("button", name="Approve")).to_be_in_viewport(ratio=1)
    buttons = cards.first.locator(".approval").bounding_box()
    for part in cards.first.locator(".notice, label, textarea, select").all():
        if box := part.bounding_box():
            assert box["y"] >= buttons["y"] + buttons["height"], part.inner_text()
    page.goto(f"{live_server.url}/findings/{rule(desk, 'alcohol').pk}/")
    expect(page.get_by_role("button", name="Approve")).to_be_in_viewport(ratio=1)
    hidden = page.locator("#evidence .scroll").evaluate_all(
        "all => all.map(t => t.scrollWidth - t.clientWidth)"
    )
    assert hidden and not any(hidden)
