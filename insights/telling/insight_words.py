"""The words that fill an insight's placeholders."""

from datetime import date
from statistics import fmean

from devices.metrics import METRICS, NIGHT_SHIFT, Combine, Unit, is_tag, is_yes_no, metric
from devices.own_measures import is_own
from devices.units import Units, duration_text
from insights.catalogue.contexts import DAY_NAMES, LUTEAL, POOR_NIGHTS, WORK
from insights.catalogue.day_kinds import DAY_KINDS
from insights.catalogue.gaps import gap_of
from insights.catalogue.measurements import MEASUREMENTS, Measurement
from insights.catalogue.phrases import in_a_sentence
from insights.drafts import Json
from insights.facts import InsightFacts
from insights.telling.steps import fitted_step

JET_LAG_MINUTES = 30  # a smaller shift does not deserve the name
_WAYS = {
    Unit.MINUTES: ("shorter", "longer"),
    Unit.CLOCK: ("earlier", "later"),
    Unit.YES_NO: ("less often", "more often"),
}


def words_for(facts: InsightFacts, evidence: Json, units: Units) -> dict[str, str]:
    entry, kind = MEASUREMENTS[facts["measurement"]], facts["kind"]
    a = fmean(evidence["a"]["values"])
    b = fmean(evidence["b"]["values"] or [entry.guideline or 0])
    gap = gap_of(facts, evidence)
    context, other = sides(facts, evidence)
    difference = _difference(entry, a, b, units)
    subject = entry.past if kind in ("period", "benchmark") else entry.present
    words = {
        "context": context,
        "other_context": other,
        "measurement": in_a_sentence(entry.label),
        "subject": subject,
        "finding": f"{subject} {_by_how_much(entry, difference, entry.more if a > b else entry.less)}",
        "difference": difference,
        "value": _amount(entry, a, units),
        "other_value": _amount(entry, b, units),
        "step": fitted_step(facts, gap, units),
    }
    # A total over several days could be read as their sum.
    totalled = metric(entry.unit_of).combine is Combine.SUM or entry.topic in ("activity", "caffeine")
    if (kind == "period" or facts["context_a"] == "weekend") and totalled and entry.name in METRICS:
        words["value"] += " a night" if entry.night else " a day"
    if kind in ("weekday", "context"):
        worse_side = context if gap.singled_out else other
        words["when"] = worse_side if entry.better or (entry.topic == "timing" and a > b) else "this week"
    if kind == "benchmark" and entry.name == "exercise_minutes":
        words["weekly"] = f"about {round(7 * a / 5) * 5:,} minutes"
    if facts["family"] == "social_jet_lag":
        words["jet_lag"] = _jet_lag(facts.get("jet_lag", 0))
    return words


def title_for(facts: InsightFacts, evidence: Json) -> str:
    """Such as "Stress: lower at weekends". Without the direction, that would read as its opposite."""
    entry = MEASUREMENTS[facts["measurement"]]
    less, more = _WAYS.get(metric(entry.unit_of).unit, ("lower", "higher"))
    way = more if fmean(evidence["a"]["values"]) > fmean(evidence["b"]["values"]) else less
    return f"{entry.label}: {way} {sides(facts, evidence)[0]}"


def _by_how_much(entry: Measurement, difference: str, direction: str) -> str:
    """Such as "about 40 min less in bed", "about 900 fewer steps in the morning", "more often"."""
    if is_yes_no(entry.unit_of):
        return direction
    if not metric(entry.unit_of).noun or is_own(entry.name):
        return f"about {difference} {direction}"
    (number, noun), (way, *rest) = difference.split(), direction.split()
    return " ".join(["about", number, way.replace("less", "fewer"), noun, *rest])


def _amount(entry: Measurement, value: float, units: Units) -> str:
    if is_yes_no(entry.unit_of):
        return f"{value:.0%} of days"
    if metric(entry.unit_of).unit is Unit.SCALE:
        return f"{value:.1f} out of {metric(entry.unit_of).high:g}"
    return units.amount(entry.unit_of, value)


def sides(facts: InsightFacts, evidence: Json) -> tuple[str, str]:
    """Both contexts as they stand in a sentence: "on Mondays", "on other days"."""
    night = MEASUREMENTS[facts["measurement"]].night
    if facts["kind"] == "weekday" and facts["measurement"] == "wake_time":
        return _morning_after(facts["context_a"]), _morning_after(facts["context_b"])
    if facts["kind"] == "weekday":
        return _weekday(facts["context_a"], night), _weekday(facts["context_b"], night)
    if facts["kind"] == "context":
        return _kind_of_day(facts["context_a"], facts["marked_by"], night)
    # Dated, since the latest data may be old and approved words are kept as they are.
    start, end = date.fromisoformat(evidence["start"]), date.fromisoformat(evidence["end"])
    weeks = ((end - start).days - evidence["a"]["days"][0]) // 7 + 1
    latest = f"in the {weeks} weeks to {end.day} {end:%B}"
    return latest, "in the weeks before" if facts["kind"] == "period" else "the guideline"


def _weekday(name: str, night: bool) -> str:
    if name in DAY_NAMES:
        return f"on {name.title()} nights" if night else f"on {name.title()}s"
    by_day, by_night = {
        "weekend": ("at weekends", "on Friday and Saturday nights"),
        "weekdays": ("on weekdays", "on weeknights"),
        "friday_and_saturday": ("on Fridays and Saturdays", "on Friday and Saturday nights"),
        "other_days": ("on other days", "on other nights"),
    }[name]
    return by_night if night else by_day


def _morning_after(night: str) -> str:
    if night in DAY_NAMES:
        return f"on {DAY_NAMES[(DAY_NAMES.index(night) + 1) % 7].title()} mornings"
    return {"weekend": "on weekend mornings", "weekdays": "on weekdays"}.get(night, "on other mornings")


def _kind_of_day(name: str, marked_by: str, night: bool) -> tuple[str, str]:
    if marked_by == WORK:
        return ("before work days", "before other days") if night else ("on work days", "on other days")
    if marked_by == NIGHT_SHIFT:
        return ("after night shifts", "at other times") if night else ("on night-shift days", "on other days")
    if is_tag(marked_by):
        return f"on days when you note “{metric(marked_by).label.lower()}”", "on other days"
    if name == LUTEAL:
        return "in the two weeks before a period", "in the rest of your cycle"
    if name in DAY_KINDS:
        return DAY_KINDS[name].days, "on other days"
    if name in POOR_NIGHTS:
        return POOR_NIGHTS[name].words, "after other nights"
    return "on days with exercise", "on days without"


def _difference(entry: Measurement, a: float, b: float, units: Units) -> str:
    """Taken between the means as they are shown, so that the sentence adds up. Steps are told in hundreds."""
    shown = metric(entry.unit_of)
    if shown.noun == "steps":
        return units.difference(shown.name, round(a - b, -2 if abs(a - b) >= 100 else 0))
    factor, offset, _ = units.scale(shown.name)
    decimals = 2 if shown.unit is Unit.YES_NO else shown.decimals
    gap = round(a * factor + offset, decimals) - round(b * factor + offset, decimals)
    return units.difference(shown.name, gap / factor or a - b)


def _jet_lag(shift: float) -> str:
    if abs(shift) < JET_LAG_MINUTES:
        return ""
    return f"The middle of your night moves by {duration_text(abs(shift))}, which is known as social jet lag."
