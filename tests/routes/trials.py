from datetime import timedelta

from django.utils import timezone

from coaching.trials.models import FollowUp
from coaching.trials.services.experiments import propose
from coaching.trials.services.progress import advance
from insights.catalogue.levers import LEVERS_BY_KEY
from tests.routes import COACH, LEAD, MEMBER, MEMBERS, Route


def routes(practice):
    member, today = practice.member, timezone.localdate()
    advance(member)
    follow_up = member.follow_ups.get()
    part = follow_up.parts.earliest("pk")
    part.adherence = {
        side: {"kept": 1, "known": 2, "doubtful": 0, "mean": 1} for side in ("before", "after")
    } | {"changed": None}
    part.save()
    FollowUp.objects.update(verdict="cannot_tell", result={"outcomes": []})
    lever = LEVERS_BY_KEY["steps"]
    experiment = propose(member=member, coach=practice.coach, lever=lever, outcome="sleep_minutes", days=28)
    pause = member.pauses.create(reason="travel", first=today - timedelta(9), last=today - timedelta(8))
    return [
        Route("my_results", MEMBERS),
        Route("adherence_answer", MEMBERS),
        Route("member_results", {COACH}, (member.pk,)),
        Route("propose_experiment", {COACH}, (member.pk,)),
        Route("pause", {MEMBER, COACH}, (member.pk,), {"reason": "illness", "first": today}),
        Route("end_pause", {MEMBER, COACH}, (member.pk, pause.pk), {"remove": ""}),
        Route("experiment", {MEMBER, COACH}, (experiment.pk,), {"do": "stop"}),
        Route("stop_experiment", {COACH}, (experiment.pk,)),
        Route("follow_up", {COACH}, (follow_up.pk,)),  # not shared yet
        Route("act_on_follow_up", {COACH}, (follow_up.pk,), {"share": ""}),
        Route("change_advice", {COACH}, (part.pk,), {"action": "Less."}),
        Route("what_works", {LEAD}),
    ]
