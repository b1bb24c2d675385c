from accounts.models import Member
from accounts.refusal import Refused

MOST_OPEN = 20


def add_goal(*, member: Member, text: str) -> None:
    """A form that is sent twice adds its goal once."""
    open_goals = member.goals.filter(reached=False)
    if open_goals.filter(text=text).exists():
        return
    if open_goals.count() >= MOST_OPEN:
        raise Refused(f"There are already {MOST_OPEN} open goals. Mark one as reached, or remove one.")
    member.goals.create(text=text)
