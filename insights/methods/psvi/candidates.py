"""Expand the catalogue's families over a member's measurements and contexts."""

from dataclasses import dataclass

import numpy as np

from devices.daytable import DayTable, Floats
from devices.own_measures import is_own
from insights.catalogue.choices import SHIPPED, Choices
from insights.catalogue.contexts import Form
from insights.catalogue.families import FAMILIES, Family
from insights.methods.psvi.contrasts import Contrast, contrasts
from insights.methods.psvi.series import Series, views

SIGNS = (-1, 1)
# Chosen by judgement.
PAIR_STRICTNESS = 1.5  # the two furthest of seven days are always some way apart
FAMILY_OF = {
    (form, name, sign): family
    for family in FAMILIES.values()
    if not family.for_own_measures
    for form in family.forms
    for name in family.measurements
    for sign in family.signs(name)
}
_FOR_OWN = [family for family in FAMILIES.values() if family.for_own_measures]


def family_of(form: Form, name: str, sign: int) -> Family | None:
    if not is_own(name):
        return FAMILY_OF.get((form, name, sign))
    return next((family for family in _FOR_OWN if form in family.forms and sign in family.signs(name)), None)


@dataclass(frozen=True)
class Grid:
    """The candidates of one kind: "this measurement is lower (or higher) on side a than on side b"."""

    kind: str
    view: Series
    contrasts: list[Contrast]
    tolerances: Floats  # signs × contrasts × measurements; infinite where no family allows the statement

    def family(self, side: int, row: int, column: int) -> Family:
        family = family_of(self.contrasts[row].form, self.view.measurements[column].name, SIGNS[side])
        assert family  # or its tolerance would be infinite
        return family

    def key(self, side: int, row: int, column: int) -> str:
        direction = "higher" if SIGNS[side] > 0 else "lower"
        return f"{self.view.measurements[column].name}:{direction}:{self.contrasts[row].key}"


def candidate_grids(table: DayTable, choices: Choices) -> list[Grid]:
    allowed = {
        family.key: family.strictness * choice.tolerance
        for family in FAMILIES.values()
        if (choice := choices.get(family.key, SHIPPED)).enabled
    }
    grids = []
    for night in (False, True):
        if seen := views(table, night):
            for kind, rows in contrasts(table, night).items():
                if rows:
                    grids.append(Grid(kind, seen[kind], rows, _tolerances(seen[kind], rows, allowed)))
    return grids


def _tolerances(view: Series, rows: list[Contrast], allowed: dict[str, float]) -> Floats:
    def of(row: Contrast) -> Floats:
        found = np.full((len(SIGNS), len(view.measurements)), np.inf)
        for column, entry in enumerate(view.measurements):
            for side, sign in enumerate(SIGNS):
                family = family_of(row.form, entry.name, sign)
                if family and family.key in allowed and entry.topic not in row.implies:
                    found[side, column] = allowed[family.key] * entry.tolerance
        found *= PAIR_STRICTNESS if row.form is Form.PAIR else 1
        return found

    alike = {(row.form, row.implies): row for row in rows}
    worked_out = {key: of(row) for key, row in alike.items()}
    return np.stack([worked_out[row.form, row.implies] for row in rows], axis=1)
