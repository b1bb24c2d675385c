"""What a member's download holds. Every model about a member is in one of the three lists here.

Columns are named one by one, so that a new field stays out until someone has decided that it may go in.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from accounts.models import Access, Claim, Consent, Invitation, Member
from coaching.models import Recommendation, Review, caseload, home, messages, outbox, rankings, trials
from coaching.models.advice import Restriction
from coaching.models.estimates import ScoreChoices
from coaching.models.my_day import CheckIn, CheckInSettings
from coaching.models.plan import PlanChoices, Skip
from coaching.models.routines import ScreeningOptIn
from coaching.selectors import gate
from devices.models import Day, Event, Exclusion, Import, Ledger, Minutes
from devices.models.connections import Connection, PushedStretch, Token
from devices.models.entries import Entry
from devices.models.home import Home
from devices.models.roster import Shift
from insights.models import Finding, Mined, TagLever
from insights.models.bedtime import BedtimeEstimate
from insights.models.routines import Routine


@dataclass(frozen=True)
class Table:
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
    Table(
        "profile",
        Member,
        "name handle user__email coach__name timezone imperial twelve_hour archived_at",
        "pk",
    ),
    Table("consent", Consent, "coach__name kinds pooling coach_may_upload changed_at"),
    Table("screening_consent", ScreeningOptIn, "coach__name at"),
    Table("who_looked", Access, "date viewer__name what"),
    Table("history_given", Claim, "date given_by__name email"),
    Table(
        "intake",
        caseload.Intake,
        "birth_year sex height_cm work medication pregnant snores dozes_driving changed_at",
    ),
    Table("goals", caseload.Goal, "text reached"),
    Table("entries", Entry, "date at metric amount", lambda member: member.entries.exclude(date=None)),
    Table("check_ins", CheckIn, "date bedtime wake_time rating recalled corrected diary habits saved_at"),
    Table("roster", Shift, "date starts ends bedtime wake_time"),
    Table("messages", messages.Message, "sent_at coach__name from_member text read_at"),
    Table(
        "recommendations",
        Recommendation,
        "released_at coach__name title text action habit target response receipt__read_at",
        gate.released_to,
    ),
    Table(
        "skipped_steps",
        Skip,
        "date recommendation__title",
        lambda member: Skip.objects.filter(recommendation__in=gate.released_to(member)),
    ),
    Table(
        "follow_up_results", trials.FollowUp, "id start end verdict result shared_at", gate.shared_follow_ups
    ),
    Table(
        "follow_up_advice",
        trials.Followed,
        "follow_up recommendation__title start outcome adherence decision",
        lambda member: trials.Followed.objects.filter(
            follow_up__in=gate.shared_follow_ups(member), recommendation__in=gate.released_to(member)
        ),
    ),
    Table(
        "experiments",
        trials.Experiment,
        "id proposed_at coach__name state lever_key target outcome start end",
    ),
    Table(
        "experiment_results", trials.Experiment, "id verdict result arms shared_at", gate.shared_experiments
    ),
    Table("kept_to_target", trials.Answer, "date lever kept"),
    Table("pauses", trials.Pause, "first last reason"),
    Table("kinds_of_day", Routine, "day_kinds"),
    Table(
        "imports", Import, "created_at by__name name state", lambda member: member.imports.filter(listed=True)
    ),
    Table("connections", Connection, "source state synced_at"),
    Table("tokens", Token, "source created_at used_on"),
    Table("home", Home, "address sensors"),
    Table("home_devices", home.OptIn, "appliance name entity limit sound", "home__member"),
    Table("home_log", home.Command, "date appliance name outcome evening morning"),
    Table("check_in_choices", CheckInSettings, "habits remind"),
    Table("plan_choices", PlanChoices, "priorities left_out"),
    Table(
        "good_night_choices",
        ScoreChoices,
        "least_asleep_minutes quality_over_pct guess_in_ten guess_nights goal_in_week hidden_by_member",
    ),
    Table(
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
    Exclusion: "events.jsonl",
    Day: "days.csv",
    BedtimeEstimate: "days.csv",
    messages.Receipt: "recommendations.csv",
}

_UNAPPROVED = "It holds or hints at findings, which reach a member only as approved recommendations."
_COACHES_OWN = "It is the coach's own working note."
LEFT_OUT: dict[type[Model], str] = {
    Finding: _UNAPPROVED,
    Review: _UNAPPROVED,
    Mined: _UNAPPROVED,
    caseload.Summary: _UNAPPROVED,
    rankings.Ranking: _UNAPPROVED,
    rankings.Triaged: _UNAPPROVED,
    caseload.Note: _COACHES_OWN,
    caseload.Case: _COACHES_OWN,
    Restriction: _COACHES_OWN,
    TagLever: _COACHES_OWN,
    Invitation: "It is the digest of a secret link.",
    PushedStretch: "It is a piece of a night that events.jsonl has whole.",
    outbox.Notice: "It only points to a page, which may be advice that is not released yet.",
    outbox.Delivery: "It is the sending of a notice.",
}
