from tests.routes import COACH, MEMBER, MEMBERS, Route


def routes(practice):
    member = practice.member.pk
    definition = {"least_asleep_minutes": 450, "guess_nights": 10, "goal_in_week": 4}
    return [
        Route("good_nights", {MEMBER, COACH}, (member,)),
        Route("hide_scores", {MEMBER, COACH}, (member,), {"hide": ""}),
        Route("define_good_night", MEMBERS, post=definition),
    ]
