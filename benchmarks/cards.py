"""The queue on real people: how varied its actions are, and each person's best card, to be read."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, reference
from benchmarks.practice import Practice, empty_practice


def run() -> Iterator[Figure]:
    with empty_practice() as practice:
        import_real_people(practice)
        yield from _figures("wearers", practice)
    with empty_practice() as practice:
        practice.run("import_data", "--create", reference("cohorts", "soccermon", "days.csv.gz"))
        yield from _figures("footballers", practice)


def import_real_people(practice: Practice) -> None:
    for cohort, name in (("pmdata", "days.csv"), ("pmdata", "feelings.csv"), ("lifesnaps", "days.csv")):
        practice.run("import_data", "--create", reference("cohorts", cohort, name))
    for export in sorted(reference("exports").glob("*/*/")):
        practice.run("import_data", "--create", "--member", f"{export.parent.name}-{export.name}", export)


def _figures(who: str, practice: Practice) -> Iterator[Figure]:
    practice.run("mine")
    people: dict[str, list[dict[str, str]]] = practice.call("benchmarks.cards:everyones_cards")
    for handle, theirs in people.items():
        yield Figure(handle, "{sentence} → {action}".format(**theirs[0]) if theirs else "no card", "read it")
    actions = Counter(_stock(card["action"]) for theirs in people.values() for card in theirs)
    (commonest, count), total = actions.most_common(1)[0], actions.total()
    yield Figure(f"{who} with a card", f"{sum(map(bool, people.values()))} of {len(people)}")
    measured = f"{count} of {total} cards, among {len(actions)} actions: {commonest}"
    yield Figure(f"the commonest action, {who}", measured, "at most a quarter", 4 * count <= total)


def _stock(action: str) -> str:
    """Actions that differ only in their amounts, or in when they apply, count as one."""
    action = re.sub(r"^(On|At|This week|If you)[^,.]*, ", "", action)
    action = re.sub(r"\w+day( and \w+day)?\b", "D", action)
    return re.sub(r"\d[\d,.:]*( h\b)?( \d+)?( min\b)?", "N", action).lower()


def everyones_cards() -> dict[str, list[dict[str, Any]]]:
    """Inside the practice: what one coach of them all would be shown, this week or later, best first."""
    from accounts.kinds import EVERYTHING
    from accounts.models import Consent, Member, User
    from coaching.review.selectors.cards import cards
    from coaching.review.selectors.triage import QueueState, triage_one
    from insights.services.catalogue import accept_catalogue

    coach = User.objects.create(name="Coach", email="coach@example.org", is_coach=True, is_lead=True)
    accept_catalogue(lead=coach)
    Member.objects.update(coach=coach)
    people = {}
    for member in Member.objects.order_by("handle"):
        Consent.objects.create(member=member, coach=coach, kinds=EVERYTHING, pooling=True)
        waiting = [e for e in triage_one(coach, member) if e.state in (QueueState.QUEUED, QueueState.LATER)]
        shown = cards([entry.pk for entry in sorted(waiting, key=lambda entry: entry.place)])
        people[member.handle] = [{"sentence": c.text.sentence, "action": c.text.action} for c in shown]
    return people
