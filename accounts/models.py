from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.formats import date_format

from accounts.kinds import EVERYTHING, Kind
from accounts.leases import Leased
from accounts.zones import zones_by_date


class User(AbstractBaseUser):
    """A login. One person may lead, coach and be a member."""

    email = models.EmailField(unique=True)  # in lower case
    email_proved = models.BooleanField(default=False)  # by a link that went only to that mailbox
    name = models.CharField(max_length=100)
    is_lead = models.BooleanField(default=False)
    is_coach = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)

    USERNAME_FIELD = "email"
    objects = BaseUserManager["User"]()

    def __str__(self) -> str:
        return self.name

    @property
    def described(self) -> str:
        """For someone who is about to hand health data to this login."""
        lead = ", a lead of the practice" if self.is_lead else ""
        proof = "" if self.email_proved else ", who has not confirmed that address by email"
        return f"the login {self.email}{lead}{proof}"


class Member(models.Model):
    """Separate from the login, so that history can be imported before an invitation claims it."""

    handle = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100)
    user = models.OneToOneField(User, null=True, on_delete=models.SET_NULL, related_name="member")
    owner_email = models.EmailField(blank=True)  # until they have a login: who may be invited to this history
    coach = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="coached")
    timezone = models.CharField(max_length=64, default="UTC")
    former_zones = models.JSONField(default=list)  # see `accounts.zones`; written by `move_to_zone`
    imperial = models.BooleanField(default=False)
    twelve_hour = models.BooleanField(default=False)
    tag_spellings = models.JSONField(default=dict)  # by metric: a tag as it was written
    # From their intake, which mining cannot read: they lie awake, or work nights or shifts.
    no_more_time_in_bed = models.BooleanField(default=False)
    # Rises with anything that findings depend on: days, consent, the catalogue.
    revision = models.PositiveBigIntegerField(default=0)
    archived_at = models.DateTimeField(null=True)  # they have left the practice, and keep their own data

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        """For each date, the zone that they were in then."""
        return zones_by_date(self.timezone, self.former_zones)

    @property
    def has_history(self) -> bool:
        return self.days.exists() or self.imports.exists()

    @property
    def analysed_kinds(self) -> Kind:
        """What mining may read. History that nobody has claimed has no coach to see its findings."""
        return Kind(self.consent.kinds) if hasattr(self, "consent") else EVERYTHING


class Consent(models.Model):
    """What a member agreed to. It names one coach, so a new coach has to be agreed to afresh."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="consent")
    coach = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    kinds = models.PositiveIntegerField()  # a mask of Kind
    pooling = models.BooleanField()
    coach_may_upload = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now=True)


class Role(models.TextChoices):
    MEMBER = "member"
    COACH = "coach"
    LEAD = "lead"


class Invitation(Leased):
    class Outbox(models.TextChoices):
        WAITING = "waiting", "Email on its way"
        FAILED = "failed", "The email could not be sent"

    token_hash = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    email = models.EmailField(blank=True)  # empty only for the first lead, who types their own
    name = models.CharField(max_length=100, blank=True)
    member = models.ForeignKey(Member, null=True, on_delete=models.CASCADE, related_name="invitations")
    by = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")  # who made the link
    expires_at = models.DateTimeField()
    outbox = models.CharField(max_length=7, choices=Outbox, blank=True)  # empty when no email is owed
    link_was_shown = models.BooleanField(default=True)  # to a lead, so it must never open a history


class Claim(models.Model):
    """An invitation gave data that the practice already held to a login. It names the lead who sent it."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="claims")
    given_by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    email = models.EmailField()
    date = models.DateField()

    def __str__(self) -> str:
        to = f"their own address, {self.email}," if self.is_self_given else self.email
        when = date_format(self.date)
        return f"{self.given_by} gave the imported history “{self.member.handle}” to {to} on {when}."

    @property
    def is_self_given(self) -> bool:
        return self.given_by_id == self.member.user_id


class PasswordReset(Leased):
    """Someone is owed an email with a link. The link is made as it is sent, so it is never stored."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")


class Access(models.Model):
    """Someone other than the member looked at their data on this day."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="accesses")
    viewer = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    what = models.CharField(max_length=20)
    date = models.DateField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "date", "viewer", "what"], name="one_access")
        ]


class Refit(Leased):
    """Someone has taken data back from pooling, so the pooled models are owed a refit. At most one row."""

    asked_at = models.DateTimeField()


class Policy(models.Model):
    """What the lead has decided for the whole practice. There is at most one row."""

    staff_need_two_factor = models.BooleanField(default=False)


class Forgotten(models.Model):
    """An erasure, a withdrawal or a revocation, which a restore must do again. See `accounts.forgotten`."""

    class What(models.TextChoices):
        ERASED = "erased"
        COACH = "coach"
        UPLOADS = "uploads"
        POOLING = "pooling"
        KINDS = "kinds"
        SCREENING = "screening"
        REVOKED = "revoked"

    at = models.DateTimeField()
    what = models.CharField(max_length=10, choices=What)
    who = models.CharField(max_length=40)  # opaque
    kinds = models.PositiveIntegerField(default=0)  # a mask of those withdrawn


class Hold(models.Model):
    """A restore may have undone withdrawals, so nothing is shared or sent while there is a row."""

    backup_made_at = models.DateTimeField()
