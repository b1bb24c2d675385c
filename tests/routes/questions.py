from tests.routes import COACH, MEMBER, Route


def routes(practice):
    return [Route("question", {MEMBER, COACH}, (practice.member.pk,))]
