"""Dates and times as they are written in different countries. Texts come in lower case."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from devices.reading.months import month_of

ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
EXCEL_EPOCH = datetime(1899, 12, 30)
YEARS = range(1970, 2100)

_HALF = r"[ap]\.? ?m\b\.?|上午|下午|午前|午後|오전|오후"
_AFTERNOON = ("p", "下午", "午後", "오후")
_OFFSET = r"(?:utc|gmt)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?|z)|utc|gmt"
_TIME = re.compile(
    rf"(?:(?P<before>{_HALF}) ?)?(?<![\d:./-])(?P<h>\d\d?)"
    rf"(?:[:.h](?P<m>\d\d)(?:[:.](?P<s>\d\d)(?:[.,]\d+)?)?|(?= ?(?:{_HALF})))"
    rf" ?(?P<after>{_HALF})? ?(?P<offset>{_OFFSET})?(?: ?(?:uhr|h))?$"
)
# Google Forms ends a timestamp with one. Some stand for several zones, so the time is taken as the member's.
_ZONE_NAME = re.compile(r"(?<=[\dm]) (?:(?:[ecmph]|ak|nz|a[ecw]?)[sd]t|[cewm]es?t|mes?z|[bijk]st)$")
# Seconds or milliseconds, which a spreadsheet program may have written as it writes any number.
_UNIX = re.compile(r"1([,. ']?)\d{3}(?:\1\d{3}){2,3}(?:[.,]0{1,2})?")


def utc_offset(text: str) -> tzinfo | None:
    """The zone in '+01:00', 'utc-05:00' or 'utcz'."""
    match = re.fullmatch(_OFFSET, text)
    if not match or int(match["hours"] or 0) > 14:
        return None
    size = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    return timezone(-size if match["sign"] == "-" else size)


def clock(text: str) -> time | None:
    """The time in '23:10', '11:10 pm', '11pm' or '23h10'."""
    match = _TIME.match("00:00" if text in ("24:00", "24:00:00") else text)
    return _time(match) if match else None


def _time(match: re.Match[str]) -> time | None:
    hour, minute, second = (int(match[part] or 0) for part in "hms")
    if half := match["before"] or match["after"]:
        afternoon = half.startswith(_AFTERNOON)
        if hour > 12 and not afternoon:
            return None
        hour = hour if hour > 12 else hour % 12 + 12 * afternoon
    if hour > 23 or minute > 59 or second > 59:
        return None
    return time(hour, minute, second, tzinfo=utc_offset(match["offset"] or ""))


def readings(text: str) -> dict[str, datetime]:
    """What the text means under each of the ORDERS that can read it, or under '' if it needs none."""
    if found := _machine_written(text):
        return {"": found} if found.year in YEARS else {}
    text = _ZONE_NAME.sub("", text)
    at: time | None = time()
    if (match := _TIME.search(text)) and any(map(str.isdigit, text[: match.start()])):
        text, at = text[: match.start()], _time(match)
    if at is None:
        return {}
    results = {}
    for order, (year, month, day) in _fields(text).items():
        try:
            found = datetime.combine(datetime(_year(year), int(month), int(day)), at)
        except (ValueError, OverflowError):
            continue
        if found.year in YEARS:
            results[order] = found
    return results


def _machine_written(text: str) -> datetime | None:
    if len(text) == 10 and text[0] == "1" and text.isdecimal():  # the commonest in long files, so done first
        return datetime.fromtimestamp(int(text), UTC)
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):  # a spreadsheet's count of days
        return EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if _UNIX.fullmatch(text):
        return datetime.fromtimestamp(int(re.sub(r"\D", "", text)[:10]), UTC)
    if not re.match(r"\d{4}-?\d\d-?\d\d($|[t ]\d\d(:|\d\d))", text):
        return None
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return None


def _fields(text: str) -> dict[str, tuple[str, str, str]]:
    """Year, month and day, under each order that the text allows."""
    numbers = re.findall(r"\d+", text)
    words = [month_of(word) for word in re.findall(r"[^\W\d_]+", text) if len(numbers) > 1]
    if None in words:
        return {}
    months = [str(month) for month in words if month]
    match numbers:
        case [first, last] if months:  # of two such words, the first is a weekday: 'mar' is also Tuesday
            return {"": (first, months[-1], last) if len(first) == 4 else (last, months[-1], first)}
        case _ if months:  # such as a span, 1-7 March 2026
            return {}
        case [first, middle, last] if len(first) == 4:
            return {"": (first, middle, last)}
        case [first, middle, last]:
            orders = {"dmy": (last, middle, first), "mdy": (last, first, middle)}
            return orders | {"ymd": (first, middle, last)} if len(last) <= 2 else orders
    return {}


def _year(digits: str) -> int:
    if len(digits) != 2:
        return int(digits)
    return int(digits) + (1900 if digits >= "70" else 2000)
