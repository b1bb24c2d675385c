"""Every kind of insight that Cairn may offer. A new family is one new entry in one of these files."""

from insights.catalogue.families import benchmark, context, own, period, weekday
from insights.catalogue.families.family import Family

__all__ = ["FAMILIES", "Family"]

FAMILIES: dict[str, Family] = {
    family.key: family for kind in (weekday, period, benchmark, context, own) for family in kind.FAMILIES
}
