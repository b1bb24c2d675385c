from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from accounts.models import Invitation, Member
from tests.practice import signed_in


def add_histories(count, **fields):
    return Member.objects.bulk_create(
        Member(handle=f"h{n:03}", name=f"h{n:03}", **fields) for n in range(count)
    )


def test_any_of_many_histories_can_be_given_to_its_owner(practice):
    last, lead = add_histories(300, owner_email="hal@example.org")[-1], signed_in(practice.lead)
    page = lead.get(reverse("invite")).text
    assert "h000" not in page and "find it under People" in page
    link = f"{reverse('invite')}?history={last.pk}"
    assert link in lead.get(reverse("people"), {"q": "h299"}).text
    assert f'<option value="{last.pk}" selected>h299' in lead.get(link).text
    lead.post(link, {"name": "Hal", "email": "hal@example.org", "role": "member", "history": last.pk})
    assert Invitation.objects.get().member == last


def test_a_sentence_names_thirty_and_counts_the_rest(practice):
    add_histories(100, coach=practice.former_coach)
    lead, coach = signed_in(practice.lead), signed_in(practice.former_coach)
    for page in (
        lead.get(reverse("invite_many")),
        lead.get(reverse("hand_over", args=[practice.former_coach.pk])),
        coach.get(reverse("members")),
    ):
        assert "h029 and 70 more." in page.text and "h030" not in page.text


def test_an_invitation_past_the_first_fifty_is_found_by_a_search(practice):
    expires_at = timezone.now() + timedelta(1)
    Invitation.objects.bulk_create(
        Invitation(token_hash=str(n), role="coach", email=f"c{n}@example.org", expires_at=expires_at)
        for n in range(60)
    )
    lead = signed_in(practice.lead)
    page = lead.get(reverse("people")).text
    assert "These 50 of 60" in page and "c59@" not in page
    assert "c59@" in lead.get(reverse("people"), {"q": "c59"}).text
