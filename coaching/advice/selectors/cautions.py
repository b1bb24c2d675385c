"""What a coach should weigh before sending a member one more recommendation."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import QuerySet

from accounts.models import Member, User
from accounts.reads import read
from coaching.advice.models import Recommendation
from coaching.advice.selectors.sent import in_force
from coaching.intake.models import Intake
from insights.catalogue.families.context import ONLY_TO_EXPECT
from insights.catalogue.topics import at_odds

ENOUGH_OPEN = 3


@read
def _unfinished(coach: User, members: list[int]) -> QuerySet[Recommendation, tuple[int, str, str]]:
    advice = in_force(coach).filter(member__in=members).exclude(response=Recommendation.Response.HELPED)
    return advice.exclude(family=ONLY_TO_EXPECT).values_list("member", "title", "topic")


class OpenAdvice:
    """What these members are working on, and what they said in their intake."""

    def __init__(self, coach: User, members: Collection[Member]) -> None:
        self._intakes = Intake.objects.in_bulk([member.pk for member in members])
        self._theirs: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for member, title, topic in _unfinished(coach, [member.pk for member in members]):
            self._theirs[member].append((title, topic))

    def cautions(self, member: Member, topic: str = "", family: str = "") -> list[str]:
        theirs, found = self._theirs[member.pk], []
        if intake := self._intakes.get(member.pk):
            if intake.pregnant:
                found.append(f"{member.name} says that they are pregnant.")
            if signs := intake.warning_signs:
                found.append(f"{member.name} reports {', and '.join(signs)}, which is for a doctor.")
        if len(theirs) >= ENOUGH_OPEN:
            found.append(f"{member.name} already has {len(theirs)} open recommendations.")
        if family == ONLY_TO_EXPECT:
            return found
        for title, other in theirs:
            if topic and topic == other:
                found.append(f"“{title}” is open on the same topic. Check that the two agree.")
            elif why := at_odds(topic, other):
                found.append(f"This may conflict with “{title}”. {why}")
        return found
