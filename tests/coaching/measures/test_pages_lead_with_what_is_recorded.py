from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from coaching.caseload.attention import standings
from coaching.caseload.services.summaries import refresh_summaries
from coaching.caseload.templatetags import sparkline
from coaching.measures.services.definitions import set_retired
from coaching.measures.services.members import ask
from tests.coaching.measures.measured import PAIN, days_ago, measure
from tests.practice import give_days, share, signed_in


def record(member, values, ago=0):
    give_days(member, {days_ago(member, 1 + ago + back): values for back in range(10)})


def test_the_caseload_draws_a_goal_then_their_own_measure_and_nothing_stale_or_withheld(practice):
    member = practice.member

    def drawn():
        refresh_summaries()
        [standing] = standings(practice.coach, [member])
        return sparkline(standing.summary, standing.goals)["label"]

    record(member, {"sleep_minutes": 420}, ago=60)
    record(member, {"weight_kg": 80})
    assert drawn() == "Weight"
    pain = measure(PAIN).name
    record(member, {pain: 3}, ago=10)
    assert drawn() == "Back pain"
    member.goals.create(text="Lighter", metric="weight_kg", target=75, at_least=False)
    assert drawn() == "Weight"
    share(member, kinds=EVERYTHING & ~Kind.BODY)
    assert drawn() == "Back pain"
    set_retired(name=pain, retired=True)
    assert drawn() == "Time asleep"


def test_today_asks_about_the_night_only_where_something_needs_it(practice, time_machine):
    time_machine.move_to(timezone.now().replace(hour=9))  # in the small hours nobody is asked
    member = practice.member

    def today():
        page = signed_in(member).get(reverse("today")).text
        return 'id="check-in"' in page, 'id="weight"' in page

    assert today() == (True, False)
    record(member, {"weight_kg": 80})
    assert today() == (False, True)
    ask(member=member, coach=practice.coach, name=measure(PAIN).name, every=1)
    assert today() == (True, False)
