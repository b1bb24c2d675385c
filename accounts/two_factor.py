"""Who has a second factor, and who must get one."""

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Policy, User
from accounts.reads import read
from accounts.refusal import Refused


def is_required() -> bool:
    return bool(_requiring())


@read
def _requiring() -> QuerySet[Policy]:
    return Policy.objects.filter(staff_need_two_factor=True)


def is_required_of(user: User) -> bool:
    return (user.is_lead or user.is_coach) and is_required()


def has_app(user: User) -> bool:
    return bool(_apps().filter(user=user).exists())


def must_enrol(user: User) -> bool:
    return is_required_of(user) and not has_app(user)


def staff_without() -> QuerySet[User]:
    staff = User.objects.filter(Q(is_lead=True) | Q(is_coach=True), is_active=True)
    return staff.exclude(Exists(_apps().filter(user=OuterRef("pk")))).order_by("name")


def require_of_staff(*, lead: User, required: bool) -> None:
    if required and not has_app(lead):
        raise Refused("Turn on two-factor sign-in for yourself first.")
    Policy.objects.update_or_create(pk=1, defaults={"staff_need_two_factor": required})


def _apps() -> QuerySet[Authenticator]:
    apps: QuerySet[Authenticator] = Authenticator.objects.filter(type=Authenticator.Type.TOTP)
    return apps
