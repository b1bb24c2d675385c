from cairn.demo.people import People
from coaching.good_nights.services import define_good_night, hide_scores


def add_good_nights(people: People) -> None:
    """Most members have made a guess, and one would rather not see scores."""
    for number, member in enumerate(people.members):
        if number % 4 < 3:
            define_good_night(
                member=member,
                least_asleep_minutes=420,
                quality_over_pct=60,
                guess_in_ten=4 + number % 4,
                guess_nights=10,
                goal_in_week=5,
            )
    anxious = people.members[8]
    assert anxious.user
    hide_scores(member=anxious, by=anxious.user, hidden=True)
