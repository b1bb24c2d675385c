from coaching.measures.services.definitions import define
from coaching.measures.services.members import ask
from devices.own_measures import OwnMeasure
from tests.routes import COACH, COACHES, LEAD, Route


def routes(practice):
    wanted = OwnMeasure("own:stretching", "Stretching", is_outcome=False, better=1, yes_no=True)
    measure = define(by=practice.coach, wanted=wanted)
    ask(member=practice.member, coach=practice.coach, name=measure.name, every=7)
    asking = {"act": "ask", "measure": measure.name, "every": 1}
    return [
        Route("measures", COACHES | {LEAD}),
        Route("measure", COACHES | {LEAD}, (measure.pk,), {"act": "retire"}),
        Route("member_measures", {COACH}, (practice.member.pk,), asking),
    ]
