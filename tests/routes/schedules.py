from tests.routes import COACH, MEMBER, MEMBERS, Route


def routes(practice):
    member, times = (practice.member.pk,), {"bedtime": "23:00", "rise_time": "07:00"}
    return [
        Route("sleep_schedule", {MEMBER, COACH}, member),
        Route("change_sleep_schedule", {COACH}, member, post=times),
        Route("answer_sleep_schedule", MEMBERS, post={"stop": ""}),
    ]
