from coaching.notices.channels.email import unsubscribe_token
from tests.routes import ANYONE, COACH, COACHES, LEAD, MEMBER, MEMBERS, SIGNED_IN, Route


def routes(practice):
    member, said = practice.member, {"text": "Hello"}
    return [
        Route("conversation", MEMBERS, post=said),
        Route("member_messages", {COACH}, (member.pk,), said),
        Route("thread", {MEMBER, COACH}, (member.recommendations.earliest("pk").pk,), said),
        Route("inbox", COACHES, post=said),
        Route("urgent_help", {LEAD}, post=said),
        Route("notifications", SIGNED_IN),
        Route("push_subscription", SIGNED_IN, post={"do": "forget_all"}),
        Route("unsubscribe", ANYONE, (unsubscribe_token(member.user, "message"),)),
    ]
