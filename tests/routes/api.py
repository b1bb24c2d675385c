from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from devices.connections.tokens import issue_coach_token
from tests.routes import ANYONE, COACH, COACHES, MEMBER, SIGNED_IN, Route


def routes(practice):
    member, waiting = (practice.member.pk,), practice.finding("insight")
    sent = (practice.member.recommendations.exclude(review=None).first().pk,)
    batch = (practice.member.imports.earliest("pk").pk,)
    day = timezone.localdate() - timedelta(3)
    entry = practice.member.entries.create(uid=uuid4(), metric="meal", amount=1, at=timezone.now(), date=day)
    approval = {"decision": "approve", "version": waiting.version, "text": "So.", "action": "Do."}
    question = {"question": "date_order", "text": "Which comes first?", "options": {"dmy": "The day"}}
    asking = practice.member.imports.create(
        by=practice.member.user, name="dates.csv", state="asking", outcome=question
    )
    issue_coach_token(coach=practice.coach, scope="read")
    return [
        Route("api_schema", ANYONE),
        Route("api_docs", ANYONE),
        Route("coach_tokens", COACHES),
        Route("revoke_coach_token", {COACH}, (practice.coach.coach_tokens.last().pk,)),
        Route("api_members", SIGNED_IN),
        Route("api_days", {MEMBER, COACH}, member),
        Route("api_events", {MEMBER, COACH}, member),
        Route("api_entries", {MEMBER}, member, {"uid": str(uuid4()), "metric": "meal"}),
        Route("api_entry", {MEMBER}, (*member, entry.uid)),
        Route("api_check_in", {MEMBER}, (*member, day)),
        Route("api_uploads", {MEMBER, COACH}, member),
        Route("api_upload", {MEMBER}, batch),
        Route("api_upload_answer", {MEMBER}, (asking.pk,), {"answer": "dmy"}),
        Route("api_upload_undo", {MEMBER}, batch),
        Route("api_findings", COACHES),
        Route("api_finding", {COACH}, (waiting.pk,)),
        Route("api_review", {COACH}, (waiting.pk,), approval),
        Route("api_reviews", COACHES),
        Route("api_recommendations", {MEMBER, COACH}, member),
        Route("api_recommendation", {MEMBER, COACH}, sent),
        Route("api_receipt", {MEMBER}, sent),
        Route("api_response", {MEMBER}, sent, {"response": "declined"}),
        Route("api_withdrawal", {COACH}, sent),
        Route("api_plan", {MEMBER}, member),
        Route("api_skips", {MEMBER}, member, {"recommendation": sent[0]}),
    ]
