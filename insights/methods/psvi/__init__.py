"""Probabilistic Scoring of Validated Insights (Härmä and Helaoui). docs/methods.md lists each departure.

Days, differences and tolerances are in each metric's stored unit. Confidence is a score from 0 to 1.
"""

from collections.abc import Set

from devices.daytable import DayTable
from insights.catalogue.choices import Choices
from insights.drafts import Draft
from insights.methods.psvi.candidates import candidate_grids
from insights.methods.psvi.drafting import draft
from insights.methods.psvi.scoring import score
from insights.methods.psvi.selection import one_per_pattern


def draft_insights(table: DayTable, choices: Choices, standing: Set[str]) -> list[Draft]:
    """Every insight that meets the bar, one for each pattern, the most confident first.

    `standing` holds the keys of the member's current insights, which may stay on weaker evidence than a new
    one needs to enter.
    """
    chosen = one_per_pattern(score(candidate_grids(table, choices), standing), standing)
    return sorted((draft(insight, table) for insight in chosen), key=lambda d: (-d.confidence, d.key))
