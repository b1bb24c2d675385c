from coaching.goals.services import set_number
from tests.routes import COACH, COACHES, LEAD, MEMBER, MEMBERS, Route


def routes(practice):
    member = practice.member
    goal = member.goals.create(text="Walk more")
    numbered = set_number(member=member, name="steps", target=9000, at_least=True)
    note = member.notes.create(coach=practice.coach, text="Call on Fridays")
    tabs = ("member_trends", "member_findings", "member_advice", "member_report")
    return [
        Route("members", COACHES),
        Route("member", {COACH}, (member.pk,), {"note": "", "text": "A note"}),
        *(Route(tab, {COACH}, (member.pk,)) for tab in tabs),
        Route("seen", {COACH}, (member.pk,), {"marks": "no_data"}),
        Route("delete_note", {COACH}, (member.pk, note.pk)),
        Route("goals", {MEMBER, COACH}, (member.pk,), {"text": "Sleep more"}),
        Route("goal", {MEMBER, COACH}, (member.pk, goal.pk), {"remove": ""}),
        Route("new_goal_number", {MEMBER, COACH}, (member.pk,)),
        Route("goal_number", {MEMBER, COACH}, (member.pk, numbered.pk)),
        Route("intake", MEMBERS, post={"snores": "True"}),
        Route("practice", {LEAD}),
        Route("retry", {LEAD}, ("mining",)),
    ]
