from coaching.advice.models import Recommendation
from coaching.advice.selectors.weekdays import drafted_weekdays
from coaching.review.selectors.cards import Card


def drafted_advice(card: Card) -> Recommendation:
    """As it would be sent if the coach changed nothing, but for its target. It is not saved."""
    finding = card.finding
    return Recommendation(
        member=finding.member,
        entry=finding.entry,
        family=finding.family,
        topic=card.gist.topic,
        weekdays=list(drafted_weekdays(finding, card.target)),
        title=card.text.title,
        text=card.text.sentence,
        action=card.text.action,
        chart=card.chart,
        kinds=finding.kinds,
        basis={"facts": finding.facts, "evidence": finding.evidence},
    )
