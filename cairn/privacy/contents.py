"""What a member's download holds. Every model about a member is in one of the three lists here.

Columns are named one by one, so that a new field stays out until someone has decided that it may go in.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from accounts.models import Access, Claim, Consent, Invitation, Member
from coaching.advice import gate
from coaching.advice.models import Receipt, Recommendation, Restriction
from coaching.advice.selectors.state import state_column
from coaching.bedroom import models as home
from coaching.calls.models import Call
from coaching.caseload import models as caseload
from coaching.diary.models import CheckIn, CheckInSettings
from coaching.goals.models import Goal
from coaching.good_nights.models import ScoreChoices
from coaching.groups.models import Copy
from coaching.intake.models import Intake
from coaching.messages import models as messages
from coaching.notices import models as outbox
from coaching.plan.models import PlanChoices, Skip
from coaching.questions.models import Look, MemberQuestion
from coaching.review.models import Review
from coaching.routines.models import ScreeningOptIn
from coaching.trials import models as trials
from coaching.weeks.models import WeeklyReview
from devices.models import Day, Event, Exclusion, Import, Ledger, Minutes
from devices.models.connections import Connection, PushedStretch, Token
from devices.models.entries import Entry
from devices.models.home import Home
from devices.models.measures import Asking
from devices.models.roster import Shift
from devices.models.sleep_schedules import SleepSchedule
from insights.models import Finding, Mined, TagLever
from insights.models.bedtime import BedtimeEstimate
from insights.models.memos import MemoEntry
from insights.models.routines import Routine


@dataclass(frozen=True)
class DownloadTable:
    name: str
    model: type[Model]
    columns: str  # fields, with spaces between
    # A function where only some rows may go, or else the field that leads to the member.
    rows: Callable[[Member], QuerySet[Any]] | str = "member"

    def of(self, member: Member) -> QuerySet[Any]:
        if isinstance(self.rows, str):
            return self.model._default_manager.filter(**{self.rows: member.pk})
        return self.rows(member)


TABLES = (
    DownloadTable(
        "profile",
        Member,
        "name handle user__email coach__name timezone former_zones imperial twelve_hour "
        "archived_at tag_spellings",
        "pk",
    ),
    DownloadTable("consent", Consent, "coach__name kinds pooling coach_may_upload changed_at"),
    DownloadTable("screening_consent", ScreeningOptIn, "coach__name at"),
    DownloadTable("who_looked", Access, "date viewer__name what"),
    DownloadTable("history_given", Claim, "date given_by__name email"),
    DownloadTable(
        "intake",
        Intake,
        "birth_year sex height_cm work medication pregnant lies_awake snores dozes_driving changed_at",
    ),
    DownloadTable("goals", Goal, "text reached metric start target at_least set_on due"),
    DownloadTable("questions", MemberQuestion, "id asked_on lever_key outcome closed"),
    DownloadTable("looks", Look, "question sent_at coach__name text choice", gate.shared_looks),
    DownloadTable(
        "entries", Entry, "date at metric amount", lambda member: member.entries.exclude(date=None)
    ),
    DownloadTable("check_ins", CheckIn, CheckIn.DOWNLOADED),
    DownloadTable("roster", Shift, "date starts ends bedtime wake_time"),
    DownloadTable(
        "sleep_schedules",
        SleepSchedule,
        "first last coach__name bedtime rise_time state diary_first drowsy_at",
    ),
    DownloadTable("messages", messages.Message, "sent_at coach__name from_member text read_at"),
    DownloadTable(
        "recommendations",
        Recommendation,
        "released_at coach__name title text action habit target response receipt__read_at topic weekdays "
        "state",
        lambda member: gate.released_to(member).annotate(state=state_column([member.pk])),  # type: ignore[no-redef]
    ),
    DownloadTable(
        "skipped_steps",
        Skip,
        "date recommendation__title",
        lambda member: Skip.objects.filter(recommendation__in=gate.released_to(member)),
    ),
    DownloadTable(
        "follow_up_results", trials.FollowUp, "id start end verdict result shared_at", gate.shared_follow_ups
    ),
    DownloadTable(
        "follow_up_advice",
        trials.Followed,
        "follow_up recommendation__title start outcome adherence decision",
        lambda member: trials.Followed.objects.filter(
            follow_up__in=gate.shared_follow_ups(member), recommendation__in=gate.released_to(member)
        ),
    ),
    DownloadTable(
        "experiments",
        trials.Experiment,
        "id proposed_at coach__name state lever_key target outcome start end",
    ),
    DownloadTable(
        "experiment_results", trials.Experiment, "id verdict result arms shared_at", gate.shared_experiments
    ),
    DownloadTable(
        "weekly_reviews",
        WeeklyReview,
        "ending released_at coach__name text action answer read_at",
        gate.released_weeks,
    ),
    DownloadTable("next_call", Call, "at coach__name link"),
    DownloadTable("kept_to_target", trials.Answer, "date lever kept"),
    DownloadTable("pauses", trials.Pause, "first last reason"),
    DownloadTable("kinds_of_day", Routine, "day_kinds"),
    DownloadTable(
        "imports", Import, "created_at by__name name state", lambda member: member.imports.filter(listed=True)
    ),
    DownloadTable("connections", Connection, "source state synced_at"),
    DownloadTable("tokens", Token, "source created_at used_on"),
    DownloadTable("home", Home, "address sensors"),
    DownloadTable("home_devices", home.OptIn, "appliance name entity limit sound", "home__member"),
    DownloadTable("home_log", home.Command, "date appliance name outcome evening morning"),
    DownloadTable("check_in_choices", CheckInSettings, "habits measures remind"),
    DownloadTable(
        "measures_asked",
        Asking,
        "measure__name measure__label measure__low measure__high measure__unit every declined",
    ),
    DownloadTable("plan_choices", PlanChoices, "priorities left_out"),
    DownloadTable(
        "good_night_choices",
        ScoreChoices,
        "least_asleep_minutes quality_over_pct guess_in_ten guess_nights goal_in_week hidden_by_member",
    ),
    DownloadTable(
        "notification_choices",
        outbox.NoticeChoices,
        "email_off push_off quiet_from quiet_until email_waits",
        "user__member",
    ),
)

ELSEWHERE: dict[type[Model], str] = {
    Event: "events.jsonl",
    Ledger: "events.jsonl",
    Minutes: "events.jsonl",
    MemoEntry: "events.jsonl",
    Exclusion: "events.jsonl",
    Day: "days.csv",
    BedtimeEstimate: "days.csv",
    Receipt: "recommendations.csv",
}

_UNAPPROVED = "It holds or hints at findings, which reach a member only as approved recommendations."
_COACHES_OWN = "It is the coach's own working note."
LEFT_OUT: dict[type[Model], str] = {
    Finding: _UNAPPROVED,
    Review: _UNAPPROVED,
    Mined: _UNAPPROVED,
    caseload.Summary: _UNAPPROVED,
    caseload.Note: _COACHES_OWN,
    caseload.Case: _COACHES_OWN,
    Copy: "It is the sending of a message or a recommendation, which is in its own table.",
    Restriction: _COACHES_OWN,
    TagLever: _COACHES_OWN,
    Invitation: "It is the digest of a secret link.",
    PushedStretch: "It is a piece of a night that events.jsonl has whole.",
    outbox.Notice: "It only points to a page, which may be advice that is not released yet.",
    outbox.Delivery: "It is the sending of a notice.",
}
