"""What a column's name says that it holds."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from devices.metrics import METRICS, TAG_PREFIX, Unit, is_tag, metric, tag_name
from devices.own_measures import is_defined, is_own, own_name
from devices.reading.header import column_key
from devices.reading.measures import conversion, header_unit, header_words, unit_words

DATE, TIME, MEMBER, EMAIL, IGNORED = "date", "time", "member", "email", "ignored"

# Names for a column of dates that say which end of the night they give.
EVENING_KEYS = ("nightof", "eveningof", "eveningdate")
MORNING_KEYS = ("wakedate", "wakeupdate", "morningof", "morningdate")
# What a web form calls the moment at which it was sent, in English and some other languages.
_SENT = "Timestamp, Submitted at, Submission date, Completion time, Zeitstempel, Horodateur, Marca temporal"

# Keyed by `column_key`. Where two columns have one role, the name that comes first here wins.
ROLES = {
    **dict.fromkeys(("date", "datum", "fecha", "data", "dato", "day", *EVENING_KEYS, *MORNING_KEYS), DATE),
    **dict.fromkeys(("time", "datetime", *map(column_key, _SENT.split(","))), TIME),
    "member": MEMBER,
    **dict.fromkeys(("owneremail", "email", "emailaddress"), EMAIL),
    "bedtimeestimate": IGNORED,  # Cairn's own guess, which must not come back as a measurement
}


def _metric_keys() -> dict[str, tuple[str, str]]:
    """The metric and unit for each way to name a column: `weight_kg`, 'Weight', 'Weight (lb)', 'WeightLb'."""
    keys = {}
    for name, entry in METRICS.items():
        stem = "".join(header_words(name)[:-1]) if header_unit(entry, name) else name
        # 'Time awake (min)' would be about the night, which `time_awake_minutes` is not.
        stems = [entry.label] if name == "time_awake_minutes" else [entry.label, stem]
        for unit in unit_words(entry):
            for words in stems:
                keys[column_key(words + unit)] = name, unit
        keys[column_key(entry.label)] = name, ""
        keys[column_key(name)] = name, header_unit(entry, name)
    return keys | {"stepcount": ("steps", "")}


METRIC_KEYS = _metric_keys()


def own_named(header: str) -> str:
    """The practice's own measure that a header such as `own:migraine` names, whether or not there is one."""
    return own_name(header) if re.match(r"own ?:", header, re.IGNORECASE) else ""


def meaning(header: str, answers: dict[str, str]) -> str:
    """A metric's name, one of the ROLES, or '' for a column that Cairn does not know."""
    name = answers.get(header, header)
    if own := own_named(name):
        return own if is_defined(own) else ""
    if tag := re.fullmatch(r"tag(?: ?:|[ _])(.+)", name, re.IGNORECASE):
        return "" if tag_name(tag[1]) == TAG_PREFIX else tag_name(tag[1])
    if column_key(name) in METRIC_KEYS:
        found, _ = METRIC_KEYS[column_key(name)]
        return "" if "%" in name and METRICS[found].unit is not Unit.PERCENT else found  # 'Deep sleep %'
    return ROLES.get(column_key(name), "")


class Naming(NamedTuple):
    """How far a table goes by Cairn's own column names, and so by Cairn's own meaning."""

    has_identifiers: bool  # such as sleep_minutes, which no other program writes by chance
    is_all_known: bool
    has_date_column: bool

    @property
    def is_cairns(self) -> bool:
        return self.has_date_column and (self.has_identifiers or self.is_all_known)


def naming_of(header: Sequence[str], assigned: Mapping[str, int], is_all_known: bool) -> Naming:
    own = {name: header[index] for name, index in assigned.items() if meaning(header[index], {}) == name}
    metrics = [name for name in assigned if name in METRICS or is_tag(name) or is_own(name)]
    # Where the table has nights, it is their columns that must show whose table it is.
    telling = [name for name in metrics if metric(name).night] or metrics
    is_all_known = is_all_known and len(own) == len(assigned)
    exact = is_all_known and all(own[name] == name for name in metrics)
    spelled = any(_is_identifier(name, own[name]) for name in metrics if name in own)
    has_identifiers = exact or (spelled and {*telling} <= own.keys() and bool(own.keys() & {DATE, TIME}))
    return Naming(has_identifiers, is_all_known, DATE in own)


def _is_identifier(name: str, header: str) -> bool:
    """Not 'Bedtime' or 'Weight (kg)', which any app may write."""
    if header.lower() == name:
        return "_" in name or is_tag(name) or is_own(name)
    is_spaced = column_key(header) == column_key(name) != column_key(metric(name).label)
    return is_spaced and name.endswith("_minutes") and metric(name).night and "(" not in header


def named_unit(name: str, header: str) -> str:
    """The unit that a header gives to the metric `name`, or ''."""
    found, unit = METRIC_KEYS.get(column_key(header), ("", ""))
    if unit and found == name:
        return unit
    first = "".join(header_words(header)[:1])  # as in 'Hours of exercise'
    leads = len(first) > 3 and not is_own(name) and conversion(metric(name), first)
    return header_unit(metric(name), header) or (first if leads else "")
