"""The manual's pictures. The suite does not collect this file: `scripts/screenshots` runs it."""

import re
from datetime import UTC, datetime
from io import BytesIO

import time_machine
from PIL import Image

from cairn.demo import fill
from coaching.trials.models import FollowUp
from tests.practice import PASSWORD
from tests.real_parts import ROOT, sign_in

MORNING = datetime(2026, 10, 13, 7, 30, tzinfo=UTC)  # fixed, so that a picture changes only with its page


def save(picture, name):
    Image.open(BytesIO(picture)).convert("RGB").quantize(128).save(
        ROOT / f"docs/pictures/{name}.png", optimize=True
    )


@time_machine.travel(MORNING)
def test_take_the_pictures(live_server, new_page):
    fill(PASSWORD)

    def signed_in(name, width, **options):
        page = new_page(
            width, reduced_motion="reduce", locale="en-GB", timezone_id="Europe/London", **options
        )
        return sign_in(page, live_server.url, f"{name}@demo.example")

    for name, who, part in ("check-in", "nora", "#check-in"), ("plan", "amara", "#plan"):
        page = signed_in(who, 390, device_scale_factor=1.5)
        page.set_viewport_size({"width": 390, "height": 2000})  # or the menu would lie over it
        page.locator("#steps").evaluate("fold => fold.open = true")
        save(page.locator(part).screenshot(), name)
    page = signed_in("maya", 1040)
    page.set_viewport_size({"width": 1040, "height": 620})
    save(page.screenshot(), "members")
    page.set_viewport_size({"width": 1040, "height": 1200})
    for name, path, words in ("queue", "/queue/", "Rule"), ("weekly-review", "/weeks/", "One win"):
        page.goto(live_server.url + path, wait_until="networkidle")
        page.evaluate("document.activeElement.blur()")
        card = page.locator(".review", has_text=re.compile(words)).first
        card.scroll_into_view_if_needed()
        page.wait_for_timeout(1000)  # for its chart
        save(card.screenshot(), name)
    follow_up = FollowUp.objects.filter(member__coach__name="Maya Chen").exclude(verdict="").earliest("pk")
    page.set_viewport_size({"width": 1040, "height": 1000})
    page.goto(f"{live_server.url}/follow-ups/{follow_up.pk}/", wait_until="networkidle")
    save(page.locator("main").screenshot(), "follow-up")
