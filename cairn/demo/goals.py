"""Goals with a number, and questions at each stage."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Member
from cairn.demo.people import People
from coaching.goals.services import set_number
from coaching.questions.selectors import options, standing_of
from coaching.questions.services import ask, send_too_early
from coaching.questions.words import too_early_text

WITH_A_GOAL = 12  # members
NUMBERS = (  # for the goals in words: the metric, whether more is wanted, and a day's target
    ("Wake up rested on workdays", "sleep_minutes", True, 465),
    ("Fall asleep within half an hour", "sleep_latency_minutes", False, 15),
    ("Drink on two evenings a week at most", "alcohol_drinks", False, 3 / 7),
)


def add_goals(people: People) -> None:
    for number, member in enumerate(people.members[:WITH_A_GOAL]):
        text, name, at_least, target = NUMBERS[number % 3]
        _give_goal(member, text, name, at_least, target, days_ago=56)
    nora = Member.objects.get(user__email="nora@demo.example")
    _give_goal(nora, "Have energy left for the evening", "energy", True, 4.5, days_ago=10)
    ask(member=nora, key="alcohol energy")
    iris = Member.objects.get(user__email="iris@demo.example")
    _give_goal(iris, "Fewer migraine days", "own:migraine", False, 0.5 / 7, days_ago=90)
    ask(member=iris, key="sleep own:migraine")
    for member in people.members[:3]:
        if fitting := [option for option in options(member) if option.fits]:
            ask(member=member, key=fitting[-1].key)
    first = people.members[0]
    if (standing := standing_of(first)) and first.coach and not standing.answer:
        text = too_early_text([(each.nights, each.what) for each in standing.tallies])
        send_too_early(member=first, question=standing.question, coach=first.coach, text=text)


def _give_goal(member: Member, text: str, name: str, at_least: bool, target: float, days_ago: int) -> None:
    today, in_words = timezone.localdate(), member.goals.filter(text=text).first()
    due = today + timedelta(weeks=8)
    goal = set_number(
        member=member, goal=in_words, text=text, name=name, target=target, at_least=at_least, due=due
    )
    goal.set_on = today - timedelta(days_ago)
    goal.save(update_fields=["set_on"])
