from uuid import uuid4

from coaching.weight.services import hide_weight


def test_the_log_leaves_out_weighings_until_they_are_shown_again(practice, phone):
    for metric in ("weight_kg", "caffeine_mg"):
        phone.post("~/entries/", {"uid": str(uuid4()), "metric": metric, "amount": 83})
    for hidden, listed in ((True, ["caffeine_mg"]), (False, ["weight_kg", "caffeine_mg"])):
        hide_weight(member=practice.member, hidden=hidden)
        assert [entry["metric"] for entry in phone.all("~/entries/")] == listed
