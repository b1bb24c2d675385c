import pytest

from accounts.services.members import assign_coach
from coaching.calls.models import Call
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES
from tests.coaching.diary.conftest import at, clock  # noqa: F401
from tests.practice import signed_in

pytestmark = pytest.mark.usefixtures("clock")

LINK = "https://meet.example.org/abc"


def arrange(practice, **fields):
    given = {"at": "2026-06-12T18:30", "link": LINK} | fields
    return signed_in(practice.coach).post(f"/members/{practice.member.pk}/call/", given)


def reminders():
    return [
        n.due_at for n in Notice.objects.filter(purpose="call_soon") if PURPOSES[n.purpose].still_holds(n)
    ]


def test_it_is_on_the_members_clock_until_it_is_over(practice, clock):  # noqa: F811
    arrange(practice)
    assert Call.objects.get().at == at("18:30", 3)
    page = signed_in(practice.member).get("/me/messages/").text
    assert "Fri 12 Jun, 18:30" in page and LINK in page
    clock.move_to(at("19:31", 3).timestamp())
    assert LINK not in signed_in(practice.member).get("/me/messages/").text


def test_only_a_call_that_still_stands_is_reminded_of(practice):
    arrange(practice)
    arrange(practice, at="2026-06-13T10:00")
    assert reminders() == [at("09:00", 4)]
    arrange(practice, cancel="")
    assert not reminders()
    arrange(practice)
    assign_coach(member=practice.member, coach=practice.other_coach)
    assert not reminders() and LINK not in signed_in(practice.member).get("/me/messages/").text


@pytest.mark.parametrize(
    "wrong",
    [{"link": "javascript:alert(1)"}, {"at": "2026-06-01T10:00"}, {"at": "2026-10-25T02:30"}, {"at": ""}],
)
def test_a_bad_link_or_a_past_or_ambiguous_time_is_refused(practice, wrong):
    assert 'role="alert"' in arrange(practice, **wrong).text
    assert not Call.objects.exists()
