from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from devices.events import Workout
from tests.coaching.training.test_training_is_shown_and_rated import upload
from tests.real_parts import sign_in


def test_a_tap_with_no_connection_is_kept_and_sent_later(practice, live_server, new_page):
    end = timezone.localtime(timezone=practice.member.zone) - timedelta(hours=1)
    upload(practice.member, "garmin", Workout(end - timedelta(minutes=40), end, 40, "running"))
    phone = sign_in(new_page(390), live_server.url, practice.member.user.email)
    phone.goto(live_server.url + reverse("today"))
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Effort 7 of 10").click()
    expect(phone.get_by_text("Kept on this device until Cairn has it: Effort 7.")).to_be_visible()
    phone.context.set_offline(False)
    expect(phone.get_by_text("Running: effort 7 of 10.")).to_be_visible()
    assert practice.member.days.get().values["training_load"] == 280
