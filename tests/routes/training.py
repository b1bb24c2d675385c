from tests.routes import COACH, MEMBER, MEMBERS, Route


def routes(practice):
    return [
        Route("training", {MEMBER, COACH}, (practice.member.pk,)),
        Route("effort", MEMBERS, post={"start": 1_782_000_000, "effort": 5}),
        Route("weight", MEMBERS, post={"show": ""}),
    ]
