from insights.models import Finding
from tests.routes import COACH, COACHES, Route


def routes(practice):
    member, waiting = (practice.member.pk,), practice.finding("insight")
    sent = (practice.member.recommendations.exclude(review=None).first().pk,)
    approval = {"decision": "approve", "version": waiting.version, "text": "So.", "action": "Do."}
    elsewhere = Finding.objects.get(pk=waiting.pk)
    elsewhere.pk, elsewhere.key, elsewhere.standing = None, f"faded {Finding.objects.count()}", False
    elsewhere.save()
    rejected = practice.member.reviews.create(
        finding=elsewhere, kinds=waiting.kinds, coach=practice.coach, decision="rejected", topic="naps"
    )
    return [
        Route("undo_rejection", {COACH}, (rejected.pk,), {}),
        Route("queue", COACHES),
        Route("finding", {COACH}, (waiting.pk,), approval),
        Route("reconsider", {COACH}, sent, {"decision": "withdraw"}),
        Route("write_advice", {COACH}, member, {"title": "A thought", "action": "Do."}),
        Route("restrictions", {COACH}, member, {"topic": "exercise"}),
    ]
