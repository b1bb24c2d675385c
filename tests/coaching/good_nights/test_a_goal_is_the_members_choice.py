from datetime import timedelta

from django.urls import reverse

from coaching.good_nights.models import ScoreChoices
from tests.practice import LAST_DAY, give_days, signed_in


def test_five_nights_from_the_form_that_preselected_them_count_once_chosen_again(practice):
    mia, client = practice.member, signed_in(practice.member)
    give_days(mia, {LAST_DAY - timedelta(back): {"sleep_minutes": 300} for back in range(20)})
    ScoreChoices.objects.create(member=mia, least_asleep_minutes=390, goal_in_week=5)
    page, form = reverse("good_nights", args=[mia.pk]), reverse("define_good_night")
    assert "chance that it meets" not in client.get(page).text and "choose it again" in client.get(page).text
    assert client.get(form).context["form"]["goal_in_week"].value() is None
    client.post(form, {"least_asleep_minutes": 390, "guess_nights": 10, "goal_in_week": 5})
    assert "meets your goal, 5 of 7 nights" in client.get(page).text
