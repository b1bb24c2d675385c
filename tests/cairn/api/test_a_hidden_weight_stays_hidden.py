from datetime import timedelta
from uuid import uuid4

from coaching.advice.models import Recommendation
from coaching.weight.services import hide_weight
from tests.cairn.api.test_a_phone_app_does_what_the_pages_do import advise


def test_the_log_leaves_out_weighings_until_they_are_shown_again(practice, phone):
    for metric in ("weight_kg", "caffeine_mg"):
        phone.post("~/entries/", {"uid": str(uuid4()), "metric": metric, "amount": 83})
    for hidden, listed in ((True, ["caffeine_mg"]), (False, ["weight_kg", "caffeine_mg"])):
        hide_weight(member=practice.member, hidden=hidden)
        assert [entry["metric"] for entry in phone.all("~/entries/")] == listed


def test_advice_about_it_quotes_it_only_to_the_coach(practice, phone, script, clock):
    sent = advise(practice)
    basis = {"facts": {"kind": "period", "measurement": "weight_kg"}}
    Recommendation.objects.filter(pk=sent.pk).update(text="It was 83 kg.", basis=basis)
    clock.shift(timedelta(minutes=1))
    for hidden in (True, False):
        hide_weight(member=practice.member, hidden=hidden)
        quoted = ["83 kg" in app.get(f"recommendations/{sent.pk}/").text for app in (phone, script)]
        assert quoted == [not hidden, True]
