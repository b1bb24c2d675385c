from contextlib import suppress

from accounts.refusal import Refused
from cairn.demo.people import People
from coaching.advice.selectors.own_targets import daily_tick
from coaching.advice.services.restrictions import rule_out
from coaching.advice.services.sending import write_own
from coaching.review.selectors.cards import cards
from coaching.review.selectors.queue import in_review_order
from coaching.review.selectors.triage import triage_one
from coaching.review.services.decisions import approve
from insights.catalogue.guidelines import GUIDELINES

ADVISED = 6  # members who already have a recommendation


def give_advice(people: People) -> None:
    for member in people.members[:ADVISED]:
        assert member.coach
        entries = in_review_order(triage_one(member.coach, member))
        for card in cards([entry.pk for entry in entries]):
            finding, account = card.finding, card.text
            with suppress(Refused):  # they have another target for that habit, so the next card goes
                approve(
                    finding=finding,
                    coach=member.coach,
                    version=finding.version,
                    text=account.sentence,
                    action=account.action,
                )
                break
    injured, guideline = people.members[ADVISED], GUIDELINES["last_coffee"]
    assert injured.coach
    rule_out(member=injured, coach=injured.coach, topic="exercise", reason="Recovering from a knee injury")
    write_own(
        member=injured,
        coach=injured.coach,
        guideline=guideline,
        title=guideline.title,
        text=guideline.text,
        action=guideline.action,
    )
    write_own(
        member=injured,
        coach=injured.coach,
        title="A page before lights out",
        text="You said that reading settles you.",
        action="Read a few pages on paper, last thing.",
        target=daily_tick("Read on paper"),
    )
