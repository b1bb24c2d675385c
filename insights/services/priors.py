"""The practice's prior, fitted from the summaries of all who agree to pooling."""

from accounts.selectors import active_members, in_the_pool
from insights.methods.rules import fit_prior
from insights.models import Mined, Prior
from insights.services.study import METHOD_VERSION


def latest_version() -> int:
    return Prior.objects.order_by("pk").values_list("pk", flat=True).last() or 0


def last_prior() -> Prior:
    return Prior.objects.order_by("pk").last() or refit()


def refit() -> Prior:
    """A fit that comes out the same keeps its version, so that nobody is owed a judgement."""
    pooled = Mined.objects.filter(method_version=METHOD_VERSION, member__in=active_members()).exclude(
        member__consent__pooling=False
    )
    latest, pool = Prior.objects.order_by("pk").last(), in_the_pool()
    data = fit_prior(pooled.order_by("pk").values_list("summary", flat=True).iterator(200))
    if latest_version() != (latest.pk if latest else 0) or not pool <= in_the_pool():
        return refit()  # another fit has overtaken this one, or someone has taken their data back
    if latest and latest.data == data:
        return latest
    return Prior.objects.create(data=data)
