"""What screening may tell a coach. It is worked out when read, and never stored."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np

from accounts.kinds import Kind
from accounts.models import Member
from coaching.intake.models import Intake
from coaching.routines.models import ScreeningApproval, ScreeningOptIn
from devices.selectors import recent_table
from insights.methods.routines.days import is_by_the_minute, worn_days
from insights.methods.screening.heads import ACTIVITY, ALL, TRAITS
from insights.methods.screening.likeness import like_a_watch
from insights.methods.screening.screener import Screener, person_vectors
from insights.methods.screening.validation import Merit
from insights.models.routines import Screening, ScreeningModel
from insights.selectors.minute_days import recent_steps

LOWEST_AUC = 0.70
LOOKED_AT, FEWEST_DAYS = 28, 7
ADULT = 18


class Result(NamedTuple):
    condition: str
    merit: Merit  # of the inputs that this member has
    traits_auc: float
    prevalence: float
    worth_asking: bool | None  # None where the AUC is too low to say anything


@dataclass(frozen=True)
class Screened:
    why_not: str = ""
    days: int = 0
    until: date | None = None  # the last of them, which may be long ago
    missing: list[str] = field(default_factory=list)  # traits; with any missing, steps alone are used
    results: list[Result] = field(default_factory=list)


def steps_model() -> ScreeningModel | None:
    """Of the latest screening, the one model that can read a watch."""
    latest = Screening.objects.order_by("-pk").values("pk")[:1]
    models = ScreeningModel.objects.filter(screening=latest, channels="steps")
    return models.select_related("screening__approval").defer("weights").first()


def approval() -> ScreeningApproval | None:
    """None while screening is off."""
    model = steps_model()
    return getattr(model.screening, "approval", None) if model else None


def has_opted_in(member: Member) -> bool:
    return ScreeningOptIn.objects.filter(member=member, coach=member.coach_id).exists()


def screen(member: Member, model: ScreeningModel) -> Screened:
    """For the member's coach, while screening is on."""
    if not has_opted_in(member):
        return Screened("They have not opted in. They can do so on their own Routine page.")
    if Kind.ACTIVITY not in member.analysed_kinds:
        return Screened("They do not share their activity with you.")
    traits = _traits(member)
    youngest = max(ADULT, (model.card["ages"] or [ADULT])[0])
    if traits["age"] < youngest:
        return Screened(f"This model says nothing of people under {youngest:.0f}.")
    steps = recent_steps(member, LOOKED_AT)
    if steps and not is_by_the_minute(steps[1]):
        return Screened("Their device counts steps in longer stretches, and the model reads single minutes.")
    if not steps or len(days := worn_days(steps[0], like_a_watch(steps[1]))) < FEWEST_DAYS:
        return Screened(f"It needs {FEWEST_DAYS} whole days of minute steps among their latest {LOOKED_AT}.")
    screener = Screener.unpack(model.weights)
    vectors = person_vectors(screener.encoder, [days.segments])
    if screener.strangers(vectors)[0]:
        return Screened("Their steps are unlike any that the model learnt from, so its AUCs do not hold.")
    missing = [name for name, value in traits.items() if np.isnan(value)]
    inputs = ACTIVITY if missing else ALL
    chances = screener.chances(vectors, np.array([[*traits.values()]]))
    results = []
    for condition in model.card["conditions"]:
        name, merit = condition["name"], condition[inputs]
        high = bool(chances[name][inputs][0] >= merit["threshold"]) if merit["auc"] >= LOWEST_AUC else None
        prevalence = condition["cases"] / condition["labelled"]
        results.append(Result(name, merit, condition[TRAITS]["auc"], prevalence, high))
    results.sort(key=lambda result: (not result.worth_asking, result.worth_asking is None))
    return Screened(days=len(days), until=days.dates[-1].item(), missing=missing, results=results)


def _traits(member: Member) -> dict[str, float]:
    """NaN for what is unknown or not shared. A BMI in pregnancy does not mean what the model learnt."""
    intake = Intake.objects.filter(member=member).first() or Intake()
    weights = recent_table(member, kinds=member.analysed_kinds).columns.get("weight_kg", np.empty(0))
    latest = weights[np.isfinite(weights)][-5:]  # their median, so that one typo decides nothing
    height = None if intake.pregnant else intake.height_cm
    return {
        "age": intake.age or np.nan,
        "sex": {"female": 0, "male": 1}.get(intake.sex, np.nan),
        "BMI": float(np.median(latest)) / (height / 100) ** 2 if height and len(latest) else np.nan,
    }
