"""Tell an insight in a member's units, and show a lead what a family would say."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from devices.metrics import metric
from devices.units import Units
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.families import FAMILIES, Family
from insights.catalogue.gaps import gap_of
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.targets import insight_target
from insights.catalogue.worth import card_worth
from insights.drafts import Json
from insights.facts import InsightFacts
from insights.methods.psvi.scoring import TO_ENTER
from insights.telling.finding_text import FindingText, Group, Picture, dates_from
from insights.telling.insight_examples import made_up
from insights.telling.insight_words import sides, title_for, words_for
from insights.telling.steps import cautious_action
from insights.telling.targets import contradiction, with_aim

LONGEST_WORDING = 500
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def tell(facts: InsightFacts, evidence: Json, units: Units, choices: Choices) -> FindingText:
    account = _account(facts, evidence, units, choices)
    action, target = account.action, insight_target(facts, evidence)
    own_words = choices.get(facts["family"], SHIPPED).action
    # A lead's words may give an amount of their own, which then becomes the target.
    if (
        target
        and target.value
        and not (own_words and contradiction(action, target.lever, target.value, units))
    ):
        action = with_aim(action, target.lever, target.value, units)
    return replace(
        account,
        action=action if card_worth(facts, evidence) else "",
        why_sure=_why_sure(facts, evidence),
        statistics=_statistics(facts, evidence, units),
    )


def example(family: Family, choices: Choices) -> FindingText:
    return _account(*made_up(family), Units(), choices)


def tolerances(family: Family, choices: Choices) -> str:
    """The smallest differences that it tells: "800 steps; Exercise: 15 min"."""
    scale, told = choices.get(family.key, SHIPPED).tolerance, []
    for name, size in family.tolerances.items():
        entry = MEASUREMENTS[name]
        amount = Units().difference(entry.unit_of, size * scale)
        told.append(amount if amount.endswith(entry.label.lower()) else f"{entry.label}: {amount}")
    return "; ".join(told)


def placeholders(family: Family) -> dict[str, str]:
    """What a family's sentence and action may hold, each with an example."""
    return words_for(*made_up(family), Units())


def check_wording(family: Family, text: str) -> None:
    """Raise ValueError unless the text can serve as the family's sentence or action."""
    if len(text) > LONGEST_WORDING:
        raise ValueError(f"Keep it to {LONGEST_WORDING} characters; this has {len(text):,}.")
    known = placeholders(family)
    for name in _PLACEHOLDER.findall(text):
        if name not in known:
            listed = ", ".join(f"{{{each}}}" for each in known)
            raise ValueError(f"{{{name}}} is not a placeholder of this family. Choose from {listed}.")
    if re.search(r"[{}]", _PLACEHOLDER.sub("", text)):
        raise ValueError("A brace has no partner. Write placeholders like {value}.")


def _account(facts: InsightFacts, evidence: Json, units: Units, choices: Choices) -> FindingText:
    family = FAMILIES[facts["family"]]
    choice = choices.get(family.key, SHIPPED)
    words = words_for(facts, evidence, units)
    action = family.action and (
        cautious_action(facts, gap_of(facts, evidence)) or choice.action or family.action
    )
    title = family.title
    if family.kind in ("weekday", "context") and family.key != "social_jet_lag":
        title = title_for(facts, evidence)
    sentence = _fill(choice.wording or family.wording, words)
    return FindingText(
        title, sentence, _fill(action, words), "These days are made up.", _picture(facts, evidence)
    )


def _fill(template: str, words: Mapping[str, str]) -> str:
    """One pass, so that braces in a tag's name stay text. What opens a sentence gets a capital."""

    def word(match: re.Match[str]) -> str:
        text = words.get(match[1], match[0])
        return _capital(text) if re.search(r"(^|[.!?]\s)\s*$", template[: match.start()]) else text

    return _PLACEHOLDER.sub(word, template).strip()


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _picture(facts: InsightFacts, evidence: Json) -> Picture:
    entry = MEASUREMENTS[facts["measurement"]]
    groups = [
        Group(_capital(label), list(side["values"]), dates_from(evidence["start"], side["days"]))
        for label, side in zip(sides(facts, evidence), (evidence["a"], evidence["b"]), strict=True)
        if side["days"]
    ]
    first = date.fromisoformat(min(group.dates[0] for group in groups))
    caption = f"Each dot is a {'night' if entry.night else 'day'}, from {first.day} {first:%B %Y} on."
    if evidence["left_out"]:
        tags = " or ".join(f"“{metric(tag).label.lower()}”" for tag in evidence["left_out"])
        caption += f" Days noted as {tags} are left out."
    guideline = entry.guideline if facts["kind"] == "benchmark" else None
    return Picture(entry.unit_of, entry.label, groups, guideline, caption)


def _why_sure(facts: InsightFacts, evidence: Json) -> str:
    unit = "nights" if MEASUREMENTS[facts["measurement"]].night else "days"
    a, b = len(evidence["a"]["days"]), len(evidence["b"]["days"])
    allowed_for = {
        "weekday": "slow drift",
        "period": "the day of the week",
        "benchmark": "the member's ups and downs",
        "context": "slow drift, the day of the week",
    }[facts["kind"]]
    text = (
        f"It rests on {a} {unit}{f' against {b}' if b else ''}, and stands out after allowing for "
        f"{allowed_for}, runs of similar {unit} and the {evidence['candidates']:,} comparisons tried."
    )
    if evidence["lasting"] < 0.8 or evidence["chance"] > TO_ENTER.chance:
        return text + " The evidence has weakened lately."
    if facts["kind"] == "benchmark":
        return text + " Devices differ, so a small gap may be the device's."
    return text + " It describes a pattern and does not show its cause."


def _statistics(facts: InsightFacts, evidence: Json, units: Units) -> list[tuple[str, str]]:
    unit_of = MEASUREMENTS[facts["measurement"]].unit_of
    return [
        ("Confidence (the product of the next four)", f"{facts['confidence']:.2f}"),
        ("Coverage", f"{evidence['coverage']:.2f}"),
        ("Difference beyond chance", f"{1 - evidence['chance']:.2f}"),
        ("Size against the tolerance", f"{evidence['size']:.2f}"),
        ("Chance that it still holds", f"{evidence['lasting']:.2f}"),
        ("Tolerance", units.difference(unit_of, evidence["tolerance"])),
        ("p, before correction", f"{evidence['p']:.2g}" if evidence["p"] >= 1e-6 else "under 0.000001"),
    ]
