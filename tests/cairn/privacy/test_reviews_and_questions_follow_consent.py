"""What was sent while a kind was shared is hidden once it is not, and the page says so."""

from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from coaching.questions.services import ask
from tests.practice import LAST_DAY, share, signed_in


def test_a_sent_review_is_hidden_and_not_said_to_be_yet_to_come(practice):
    member, coach = practice.member, signed_in(practice.coach)
    sent = {"coach": practice.coach, "released_at": timezone.now(), "kinds": Kind.ACTIVITY}
    member.weekly_reviews.create(ending=LAST_DAY, text="23,457 steps.", action="Go on.", **sent)
    assert "23,457" in coach.get(reverse("member_weeks", args=[member.pk])).text
    share(member, kinds=Kind.SLEEP)
    page = coach.get(reverse("member_weeks", args=[member.pk])).text
    assert "Some reviews are hidden" in page and "23,457" not in page and "first review" not in page


def test_a_question_shows_no_answer_that_rests_on_a_withdrawn_kind(mined):
    member, coach = mined.member, signed_in(mined.coach)
    ask(member=member, key="alcohol resting_hr")
    sent, path = mined.approve(mined.finding()), reverse("question", args=[member.pk])
    member.recommendations.update(kinds=sent.kinds | Kind.CYCLE)
    assert "The answer so far" in coach.get(path).text
    share(member, kinds=EVERYTHING & ~Kind.CYCLE)
    page = coach.get(path).text
    assert "The answer so far" not in page and "is hidden" not in page
    share(member, kinds=EVERYTHING & ~Kind.HABITS)
    assert "Their question is hidden" in coach.get(path).text
