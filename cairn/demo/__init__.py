"""A made-up practice, filled through the same services as a real one."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from cairn.demo.advice import give_advice
from cairn.demo.bedroom import add_bedroom
from cairn.demo.body import add_athlete_and_weigher
from cairn.demo.caseload import add_caseload
from cairn.demo.connections import add_connections
from cairn.demo.cycle import add_cycle
from cairn.demo.diary import add_diarists
from cairn.demo.goals import add_goals
from cairn.demo.good_nights import add_good_nights
from cairn.demo.measures import add_measures
from cairn.demo.messages import add_messages
from cairn.demo.people import add_people
from cairn.demo.routines import add_routines
from cairn.demo.schedules import add_sleep_schedule
from cairn.demo.trials import add_trials
from cairn.demo.weeks import add_weeks
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice


@transaction.atomic  # half a demo would pass for a real practice, and could never be finished
def fill(password: str) -> list[tuple[str, str]]:
    """Returns who to sign in as: (role, email)."""
    people = add_people(make_password(password))
    add_good_nights(people)
    add_caseload(people)
    add_routines(people)
    add_connections(people)
    add_diarists(people)
    add_athlete_and_weigher(people)
    add_measures(people)
    add_sleep_schedule(people)
    add_cycle(people)
    accept_catalogue(lead=people.lead)
    add_trials(people)
    if failed := mine_practice().failed:
        raise RuntimeError(f"Mining failed for {failed}")
    add_goals(people)
    give_advice(people)
    add_bedroom(people)
    add_weeks(people)
    add_messages(people)  # last, since it also empties the outbox
    member = people.members[0].user
    assert member
    return [
        ("Lead", people.lead.email),
        *(("Coach", c.email) for c in people.coaches),
        ("Member", member.email),
        ("Member", "nora@demo.example (no wearable)"),
        ("Member", "theo@demo.example (night shifts)"),
        ("Member", "rafa@demo.example (training for a race)"),
        ("Member", "willa@demo.example (losing weight)"),
        ("Member", "sunita@demo.example (insomnia, on a sleep schedule)"),
        ("Member", "iris@demo.example (migraines)"),
        ("Member", "priya@demo.example (menstrual cycle)"),
    ]
