from uuid import uuid4

from accounts.kinds import EVERYTHING, Kind
from coaching.measures.services.definitions import set_retired
from coaching.measures.services.members import ask
from tests.coaching.measures.measured import MIGRAINE, WATER, measure
from tests.practice import LAST_DAY, share

CHECK_IN, NIGHT = f"~/check-ins/{LAST_DAY}/", {"bedtime": "23:00", "wake_time": "07:00"}


def log(phone, **entry):
    return phone.post("~/entries/", {"uid": str(uuid4()), "at": f"{LAST_DAY}T15:00"} | entry)


def test_it_is_asked_answered_logged_and_read_within_consent(practice, phone, script):
    ask(member=practice.member, coach=practice.coach, name=measure(MIGRAINE, "--kind", "body").name, every=1)
    measure(WATER)
    assert phone.get(CHECK_IN).json()["scales"]["own:migraine"] == [0, 1]
    assert phone.send("put", CHECK_IN, NIGHT | {"measures": {"own:migraine": 2}}).status_code == 400
    assert phone.send("put", CHECK_IN, NIGHT | {"measures": {"own:migraine": 1}}).status_code == 200
    assert [log(phone, metric="own:water", **more).status_code for more in ({}, {"amount": 2})] == [400, 201]
    assert {"own:migraine": 1, "own:water": 2}.items() <= phone.all("~/days/")[0]["values"].items()

    share(practice.member, kinds=EVERYTHING & ~Kind.BODY)
    for what in ("days", "events"):
        seen = str(script.all(f"members/{practice.member.pk}/{what}/"))
        assert "own:water" in seen and "own:migraine" not in seen


def test_an_unknown_or_retired_measure_is_named(practice, phone):
    set_retired(name=measure(MIGRAINE).name, retired=True)
    for name, words in (("own:hives", "no measure called own:hives"), ("own:migraine", "has been retired")):
        reply = phone.send("put", CHECK_IN, NIGHT | {"measures": {name: 1}})
        assert reply.status_code == 400 and words in reply.text
    assert "no measure called own:hives" in log(phone, metric="own:hives").text
