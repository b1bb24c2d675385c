import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from accounts.services.members import archive, assign_coach
from coaching.advice.selectors.receipts import progress
from coaching.advice.selectors.state import state_of
from coaching.advice.services.answers import mark_read
from coaching.advice.services.sending import announce
from coaching.caseload.services.digests import send_digests
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from coaching.notices.channels import email
from coaching.notices.models import Delivery, NoticeChoices
from coaching.notices.services.deliveries import retry, send_deliveries
from coaching.notices.services.notify import notify
from coaching.practice.selectors.failed_jobs import failed_deliveries
from tests.coaching.notices.conftest import berlin, recommend
from tests.practice import signed_in


@pytest.fixture(autouse=True)
def _parts(smtp, clock):
    """The server starts before the clock stops."""


def tell(user, purpose="trial", key="a", **more):
    notify(user=user, purpose=purpose, path="/me/", key=key, **more)
    send_deliveries()


def test_a_recommendation_is_announced_once_at_any_hour_without_its_words(practice, smtp, clock):
    clock("2026-07-02 03:00")
    sent = recommend(practice)
    for _ in range(2):
        announce(sent)
        send_deliveries()
    (mail,) = smtp.to("mia@example.org")
    assert f"/me/recommendations/{sent.pk}/" in mail.get_content()
    assert not re.search("wine|pulse", mail["Subject"] + mail.get_content(), re.IGNORECASE)


def test_a_run_of_advice_rings_once_and_its_link_leads_to_the_rest(practice, smtp, clock):
    def emails_after(time, title):
        clock(time)
        announce(recommend(practice, title=title))
        send_deliveries()
        return len(smtp.to("mia@example.org"))

    assert [emails_after(f"2026-07-01 12:0{n}", f"Step {n}") for n in range(6)] == [1] * 6
    first, *rest = practice.member.recommendations.order_by("pk")
    assert progress(rest)[rest[0].pk].email == "One email went for this and other advice"
    page = signed_in(practice.member).get(f"/me/recommendations/{first.pk}/").text
    assert all(each.title in page for each in rest)
    assert emails_after("2026-07-01 13:00", "After she has looked") == 2
    assert emails_after("2026-07-02 13:00", "The next day") == 3


def test_a_recommendation_is_announced_only_if_it_is_released_at_that_moment(practice, smtp, clock):
    kept, withdrawn, moved = (recommend(practice, released_at=berlin("2026-07-01 15:00")) for _ in range(3))
    for sent in (kept, withdrawn, moved):
        announce(sent)
    send_deliveries()
    assert not smtp.messages
    withdrawn.withdrawn_at, moved.released_at = timezone.now(), berlin("2026-07-01 18:00")
    withdrawn.save()
    moved.save()
    announce(moved)
    for hour, expected in (("15:00", [kept]), ("18:00", [kept, moved])):
        clock(f"2026-07-01 {hour}")
        send_deliveries()
        named = [int(re.search(r"recommendations/(\d+)", mail.get_content())[1]) for mail in smtp.messages]
        assert named == [sent.pk for sent in expected]
        mark_read(expected)


def test_an_email_outlasts_a_mail_server_that_is_down(practice, smtp, clock):
    smtp.stop()
    tell(practice.member.user)
    smtp.start()
    send_deliveries()
    assert not smtp.messages
    clock("2026-07-01 12:01")
    send_deliveries()
    send_deliveries()
    assert len(smtp.messages) == 1


def test_after_a_day_of_failure_the_lead_sees_why_and_can_retry(practice, smtp, clock):
    smtp.stop()
    tell(practice.member.user)
    while not failed_deliveries():
        clock(f"{Delivery.objects.get().free_at.astimezone(practice.member.zone):%F %T}")
        send_deliveries()
    assert berlin("2026-07-02 12:00") < timezone.now() < berlin("2026-07-02 13:00")
    assert failed_deliveries().get().error == "The mail server could not be reached."
    smtp.start()
    assert retry(failed_deliveries()) == 1
    send_deliveries()
    assert len(smtp.messages) == 1 and not failed_deliveries()


@pytest.mark.parametrize(("answer", "state"), [("550 No such user", "failed"), ("451 Later", "waiting")])
def test_only_a_final_refusal_of_the_address_ends_the_retries(practice, smtp, answer, state):
    async def refuse(*args):
        return answer

    smtp.handle_RCPT = refuse
    tell(practice.member.user)
    assert Delivery.objects.get().state == state


def test_a_worker_that_dies_after_sending_causes_a_repeat_with_the_same_id(practice, smtp, clock):
    notice = notify(user=practice.member.user, purpose="trial", path="/me/", key="a")
    email.send(Delivery.claim(notice.deliveries.all()).notice)
    send_deliveries()
    assert len(smtp.messages) == 1
    clock("2026-07-01 12:02")
    send_deliveries()
    first, second = smtp.messages
    assert first["Message-ID"] == second["Message-ID"]


def test_a_broken_row_does_not_hold_up_the_rest(practice, smtp):
    notify(user=practice.coach, purpose="message", path="/", key="a")
    practice.coach.notices.update(purpose="unknown")
    tell(practice.member.user)
    assert [mail["To"] for mail in smtp.messages] == ["mia@example.org"]


def test_email_waits_for_the_morning_if_asked_to(practice, smtp, clock):
    NoticeChoices.objects.create(user=practice.member.user, email_waits=True)
    clock("2026-07-02 03:00")
    tell(practice.member.user)
    assert not smtp.messages
    clock("2026-07-02 07:00")
    send_deliveries()
    assert len(smtp.messages) == 1


def test_a_late_reminder_is_dropped(practice, smtp):
    tell(practice.member.user, "check_in", "late", at=timezone.now() - timedelta(hours=4))
    assert not smtp.messages
    tell(practice.member.user, "check_in", "in time", at=timezone.now() - timedelta(hours=2))
    assert len(smtp.messages) == 1


def test_nothing_goes_to_a_former_coach_or_an_archived_member(practice, smtp):
    notify(user=practice.coach, purpose="warning", path="/", key="a", about=practice.member)
    notify(user=practice.other_member.user, purpose="weekly", path="/", key="a")
    assign_coach(member=practice.member, coach=practice.other_coach)
    archive(member=practice.other_member)
    send_deliveries()
    assert not smtp.messages


def test_one_click_stops_that_kind_of_email_without_signing_in(practice, smtp):
    user, provider = practice.member.user, Client(enforce_csrf_checks=True)
    tell(user)
    (mail,) = smtp.messages
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = re.fullmatch(r"<(\S+)>", dict(mail.raw_items())["List-Unsubscribe"].strip())[1]
    assert link in mail.get_content()
    path = urlsplit(link).path

    assert provider.get(path).status_code == 200
    assert provider.post(path.replace("trial", "weekly")).status_code == 404
    tell(user, key="after a scanner opened the link")
    assert len(smtp.messages) == 2

    assert provider.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tell(user, key="after the click")
    tell(user, "weekly")
    assert [mail["Subject"] for mail in smtp.messages[2:]] == ["Your coach has reviewed your week"]


def test_stopping_everything_leaves_only_a_warning(practice, smtp):
    Client().post(f"/unsubscribe/{email.unsubscribe_token(practice.coach, 'digest')}/", {"everything": ""})
    for purpose in ("digest", "message", "warning"):
        tell(practice.coach, purpose)
    (mail,) = smtp.messages
    assert "needs you soon" in mail["Subject"] and "List-Unsubscribe" not in mail


def test_the_settings_page_chooses_emails_and_wants_both_quiet_times(practice, smtp):
    client, page = signed_in(practice.member), "/settings/notifications/"
    assert "Give both times" in client.post(page, {"quiet_from": "21:00"}).text
    assert client.post(page, {"email": ["weekly"]}).status_code == 302
    tell(practice.member.user, "trial")
    tell(practice.member.user, "weekly")
    assert [mail["Subject"] for mail in smtp.messages] == ["Your coach has reviewed your week"]


def test_a_run_of_messages_rings_once_and_not_after_it_was_read(practice, smtp):
    for text in ("My chest hurts", "And my arm"):
        send_message(side=Side(practice.member), text=text)
    send_deliveries()
    (mail,) = smtp.to("cleo@example.org")
    assert not re.search("chest|Mia", mail["Subject"] + mail.get_content())
    send_message(side=Side(practice.member, practice.coach), text="Call a doctor")
    signed_in(practice.member).get("/me/messages/")
    send_deliveries()
    assert not smtp.to("mia@example.org")


def test_a_digest_goes_each_morning_to_a_coach_with_work_and_holds_counts_alone(practice, smtp, clock):
    send_message(side=Side(practice.member), text="My chest hurts")
    for moment, expected in (("02 08:59", 0), ("02 09:00", 1), ("02 10:00", 1), ("03 09:00", 2)):
        clock(f"2026-07-{moment}")  # the practice keeps UTC, two hours behind
        send_digests()
        send_deliveries()
        digests = [mail for mail in smtp.to("cleo@example.org") if mail["Subject"] == "Your day in Cairn"]
        assert len(digests) == expected
    assert "Members waiting for a reply: 1" in digests[0].get_content()
    assert not re.search("chest|Mia", digests[0].get_content())
    assert not smtp.to("fern@example.org")


def test_the_coach_sees_scheduled_sent_read_and_answered(practice, clock):
    sent = recommend(practice, released_at=berlin("2026-07-01 13:00"))
    announce(sent)

    def stage():
        return progress([sent])[sent.pk]

    assert (state_of(sent), stage().email) == ("scheduled", "Email on its way")
    clock("2026-07-01 13:00")
    send_deliveries()
    assert (stage().label, stage().email) == ("Sent", "Email sent")
    mark_read([sent])
    clock("2026-07-01 14:00")
    mark_read([sent])
    assert (stage().label, stage().read_at) == ("Read", berlin("2026-07-01 13:00"))
    send_message(side=Side(practice.member), text="Why?", under=sent)
    assert stage().label == "Answered"
