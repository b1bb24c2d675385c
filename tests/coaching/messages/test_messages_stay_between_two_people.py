from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.kinds import Kind
from accounts.services.members import assign_coach
from coaching.messages.models import MESSAGE_LENGTH, Message
from coaching.messages.selectors.conversations import (
    Side,
    conversations,
    inbox_rows,
    unanswered,
    unread_for_coach,
    unread_for_member,
)
from coaching.messages.services import send_message
from coaching.notices.models import Notice
from tests.coaching.notices.conftest import berlin, recommend
from tests.practice import join, share, signed_in

MINE = "/me/messages/"


def theirs(practice):
    return f"/members/{practice.member.pk}/messages/"


def test_a_message_is_unread_then_read_then_answered(practice, clock):
    member, coach = signed_in(practice.member), signed_in(practice.coach)
    member.post(MINE, {"text": "<b>Is 5 < 6?</b>"})
    assert unread_for_coach(practice.coach) == 1 and "· Read" not in member.get(MINE).text

    page = coach.get(theirs(practice))
    assert "&lt;b&gt;Is 5 &lt; 6?&lt;/b&gt;" in page.text
    assert unread_for_coach(practice.coach) == 0 and "· Read" in member.get(MINE).text
    assert dict(unanswered(practice.coach)) == {practice.member.pk: berlin("2026-07-01 12:00")}
    assert practice.member.accesses.filter(viewer=practice.coach, what="messages").exists()

    coach.post(theirs(practice), {"text": "Yes", "seen": page.context["thread"].seen})
    assert not unanswered(practice.coach) and unread_for_member(practice.member) == 1


def test_a_coach_settles_only_what_was_on_their_page(practice, clock):
    first = send_message(side=Side(practice.member), text="Thanks")
    clock("2026-07-01 12:05")
    late = send_message(side=Side(practice.member), text="One more thing")
    coach = signed_in(practice.coach)
    coach.post(theirs(practice), {"text": "You are welcome", "seen": first.pk})
    assert dict(unanswered(practice.coach)) == {practice.member.pk: berlin("2026-07-01 12:05")}
    coach.post(theirs(practice), {"do": "settle", "seen": late.pk})
    assert not unanswered(practice.coach)


def test_after_a_hand_over_only_the_member_reads_what_went_before(practice):
    send_message(side=Side(practice.member), text="Just between us")
    assign_coach(member=practice.member, coach=practice.other_coach)
    share(practice.member)
    for coach in (practice.coach, practice.other_coach):
        for path in ("/inbox/", theirs(practice)):
            assert "Just between us" not in signed_in(coach).get(path).text
        assert not unanswered(coach) and not unread_for_coach(coach)
    page = signed_in(practice.member).get(MINE).text
    assert "Just between us" in page and "Not read before your coach changed" in page


def test_a_message_that_cannot_be_sent_keeps_its_words(practice):
    member, long = signed_in(practice.member), "a" * (MESSAGE_LENGTH + 1)
    assert long in member.post(MINE, {"text": long}).text
    assign_coach(member=practice.member, coach=practice.other_coach)
    page = member.post(MINE, {"text": "Are you there?"}).text
    assert "Are you there?" in page and "This was not sent" in page
    assert not Message.objects.exists()


def test_a_double_tap_sends_one_message(practice, clock):
    for _ in range(2):
        signed_in(practice.member).post(MINE, {"text": "Hello"})
    assert Message.objects.count() == 1


def test_nobody_writes_under_a_recommendation_before_its_release(practice, clock):
    later = recommend(practice, released_at=berlin("2026-07-02 09:00"))
    for who in (practice.member, practice.coach):
        assert (
            signed_in(who).post(f"/recommendations/{later.pk}/messages/", {"text": "Hi"}).status_code == 404
        )


def test_a_recommendation_is_named_only_while_the_coach_may_see_its_data(practice):
    send_message(side=Side(practice.member), text="Why?", under=recommend(practice, kinds=Kind.RECOVERY))
    coach = signed_in(practice.coach)
    assert "Wine and your pulse" in coach.get(theirs(practice)).text
    share(practice.member, kinds=Kind.SLEEP)
    page = coach.get(theirs(practice)).text
    assert "Why?" in page and "Wine and your pulse" not in page


def test_the_member_sees_reply_hours_and_urgent_help(practice):
    member = signed_in(practice.member)
    assert all(words in member.get(MINE).text for words in ("Within two working days", "emergency number"))
    signed_in(practice.coach).post("/inbox/", {"text": "Mondays only"})
    for text in ("Ring 111", "Ring 116 117"):
        signed_in(practice.lead).post("/people/urgent-help/", {"text": text})
    assert all(words in member.get(MINE).text for words in ("Mondays only", "Ring 116 117"))


def test_someone_who_coaches_themselves_is_not_chased_for_a_reply(practice):
    practice.member.user.is_coach = True
    practice.member.user.save()
    assign_coach(member=practice.member, coach=practice.member.user)
    share(practice.member)
    send_message(side=Side(practice.member), text="Note to self")
    assert not unanswered(practice.member.user) and not Notice.objects.exists()


def test_a_long_conversation_shows_its_end_and_links_to_the_rest(practice):
    said = {"member": practice.member, "coach": practice.coach, "from_member": True}
    Message.objects.bulk_create(Message(**said, text=f"Line {number}.") for number in range(60))
    member = signed_in(practice.member)
    page = member.get(MINE).text
    assert "Line 59." in page and "Line 0." not in page and "Show earlier messages" in page
    assert "Line 0." in member.get(MINE + "?all").text


def test_the_inbox_puts_the_longest_wait_first_in_a_fixed_number_of_queries(practice, clock):
    coach, counts = signed_in(practice.coach), []
    for hour, name in enumerate(("Ada", "Bo", "Cy"), 13):
        clock(f"2026-07-01 {hour}:00")
        send_message(side=Side(join(name, practice.coach)), text="Hello")
        with CaptureQueriesContext(connection) as queries:
            coach.get("/inbox/")
        counts.append(len(queries))
    send_message(side=Side(practice.member, practice.coach), text="Hello")
    assert [row.latest.member.name for row in inbox_rows(conversations(practice.coach))] == [
        "Ada",
        "Bo",
        "Cy",
        "Mia",
    ]
    assert len(set(counts)) == 1


def test_a_coachs_message_is_filed_under_advice_only_when_written_there(practice, clock):
    advice, coach = recommend(practice), signed_in(practice.coach)
    asked = send_message(side=Side(practice.member), text="Is beer the same?", under=advice)
    assert "Answer there" in coach.get(theirs(practice)).text
    for _ in range(2):
        coach.post(theirs(practice), {"text": "See you on Friday", "seen": asked.pk})
    coach.post(f"/recommendations/{advice.pk}/messages/", {"text": "Yes, it is", "seen": asked.pk})
    assert [message.text for message in advice.messages.all()] == ["Is beer the same?", "Yes, it is"]
    assert Message.objects.count() == 3


def test_a_coach_starts_a_thread_under_what_they_sent(practice, clock):
    advice, coach = recommend(practice), signed_in(practice.coach)
    path = f"/recommendations/{advice.pk}/messages/"
    assert path in coach.get(f"/members/{practice.member.pk}/advice/").text
    assert "Write to Mia about this" in coach.get(path).text
    coach.post(path, {"text": "How is it going?"})
    assert "How is it going?" in signed_in(practice.member).get(f"/me/recommendations/{advice.pk}/").text


def test_a_conversation_leads_on_to_whoever_else_has_waited_longest(practice, clock):
    for minute, member in enumerate(
        [practice.member, join("Zed", practice.coach), join("Al", practice.coach)]
    ):
        clock(f"2026-07-01 12:0{minute}")
        send_message(side=Side(member), text="Hello")
    assert "Next waiting: Zed" in signed_in(practice.coach).get(theirs(practice)).text


def test_a_flood_of_messages_is_stopped_for_an_hour_and_the_words_are_kept(practice, clock):
    for number in range(60):
        send_message(side=Side(practice.member), text=str(number))
    page = signed_in(practice.member).post(MINE, {"text": "One more"}).text
    assert "was not sent" in page and "One more" in page and Message.objects.count() == 60
    send_message(side=Side(practice.member, practice.coach), text="I am here")
    clock("2026-07-01 13:01")
    send_message(side=Side(practice.member), text="One more")
