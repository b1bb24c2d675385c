from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from coaching.weeks.models import WeeklyReview
from coaching.weeks.services import draft_due_weeks
from insights.services.catalogue import accept_catalogue
from tests.practice import give_days, join
from tests.real_parts import sign_in


def test_a_coach_sends_edits_skips_and_undoes_without_the_mouse(practice, live_server, new_page):
    accept_catalogue(lead=practice.lead)
    week = {timezone.localdate() - timedelta(back): {"steps": 5000} for back in range(1, 10)}
    for name in ("Ada", "Ben", "Cy", "Dot"):
        give_days(join(name, practice.coach), week)
    draft_due_weeks()
    page = sign_in(new_page(), live_server.url, practice.coach.email)
    page.goto(f"{live_server.url}/weeks/")
    page.keyboard.type("ae Well done.")
    page.keyboard.press("Escape")
    page.keyboard.type("asau")
    expect(page.locator(".review[data-state=decided]:not([data-sending])")).to_have_count(3)
    expect(page.locator(".review[data-sending]")).to_have_count(0)
    ada, ben, cy, dot = WeeklyReview.objects.order_by("member__name")
    assert ada.released_at and ben.action == f"{ada.action} Well done."
    assert not cy.is_draft and not cy.released_at and dot.is_draft
