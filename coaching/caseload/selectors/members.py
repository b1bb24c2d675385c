from accounts.models import User
from accounts.selectors import of_coach
from coaching.caseload.models import Case


def groups_of(coach: User) -> list[str]:
    cases = of_coach(coach, Case.objects.filter(coach=coach)).exclude(group="")
    return sorted(cases.values_list("group", flat=True).distinct())
