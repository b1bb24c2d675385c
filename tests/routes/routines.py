from coaching.routines.services import opt_in, turn_on
from insights.models.routines import Screening
from tests.routes import COACH, LEAD, MEMBER, MEMBERS, Route


def routes(practice):
    screening, member = Screening.objects.create(cohort="made-up"), (practice.member.pk,)
    screening.trained.create(channels="steps", card={"people": 1, "ages": None, "conditions": []})
    turn_on(lead=practice.lead, version=screening.pk, about="Nobody")
    opt_in(member=practice.member)
    return [
        Route("member_routine", {MEMBER, COACH}, member),
        Route("member_screening", {COACH}, member),
        Route("screening_choice", MEMBERS, post={"agree": ""}),
        Route("screening_switch", {LEAD}, post={"about": "Somebody", "version": screening.pk}),
    ]
