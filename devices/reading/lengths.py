"""Lengths of time, in the ways that people, apps and spreadsheet programs write them."""

import re
import unicodedata

HOURS = (
    "h hr hrs hour hours hs std stunde stunden heure heures hora horas ora ore u uur t tim timme timmar time"
    " timer tunti tuntia godz hod ó óra saat sa ч час часа часов 時間 小时 小時 时 時 시간"
)
MINUTES = (
    "m mn min mins minute minutes minuten minuto minutos minuti minuter minutter minuut minuuttia minut"
    " p perc dk м мин минут 分 分钟 分鐘 분"
)
SECONDS = "s sec secs second seconds sek sekunden secondes seg segundos mp с сек 秒 초"
_SIZES = {
    word: size
    for words, size in (("d day days", 1440), (HOURS, 60), (MINUTES + " '", 1), (SECONDS + ' "', 1 / 60))
    for word in words.split()
}
_ABOUT = re.compile(r"^(?:~|≈|about|approx\.?|ca\.?|around) ?")
_FRACTION = re.compile(r"(?:(\d+) )?([123])[/⁄]([234])(?!\d)")
_PART = re.compile(r"""(\d+(?:[.,]\d+)?|[.,]\d+) ?([^\W\d_]+|['"]|$)\.?[ ,:]*(?:(?:and|und|et|en|y|e|&) )?""")
_COLONS = re.compile(
    r"(?:(\d) days?,? |1899-12-3[01][ t])?(\d{1,3}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([^\W\d_]*)\.?"
)


def minutes_in(text: str) -> float | None:
    """The minutes in '7:30', '7 h 30 min', '7h30', '7,5 Std.', '7½ hours', '450 min' or 'PT7H30M'.

    None for anything else. That includes a bare number, whose unit only the caller can know.
    """
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼½¾])", " ", text[:80]).replace("″", '"'))
    text = _ABOUT.sub("", " ".join(re.sub("[’′]", "'", text).replace("''", '"').lower().split()))
    if match := _COLONS.fullmatch(text):
        return _with_colons(*match.groups(""))
    text = _FRACTION.sub(lambda part: str(int(part[1] or 0) + int(part[2]) / int(part[3])), text)
    return _with_units(re.sub(r"^p(?:0d)?t", "", text))


def _with_colons(days: str, first: str, second: str, third: str, fraction: str, word: str) -> float | None:
    tail = float("0" + fraction.replace(",", "."))
    size = _SIZES.get(word)
    if not third and (size == 1 or (fraction and not word)):  # '45:30 min' and a stopwatch's '45:30.2'
        return int(first) + (int(second) + tail) / 60
    # A spreadsheet program takes 7:30 for a time of day, and saves it as 7:30:00 AM.
    if word in ("am", "pm") and third and int(first) <= 12:
        first = str(int(first) % 12 + 12 * (word == "pm"))
    elif word and size != 60:
        return None
    return int(days or 0) * 1440 + int(first) * 60 + int(second) + (int(third or 0) + tail) / 60


def _with_units(text: str) -> float | None:
    total, position, last = 0.0, 0, float("inf")
    while part := _PART.match(text, position):
        digits, word = part.groups()
        amount = float(digits.replace(",", "."))
        # In '7h30', the last number is in the next smaller unit.
        size = _SIZES.get(word) if word else (last / 60 if last in (60, 1) and amount < 60 else None)
        may_be_thousands = size != 60 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits)
        if size is None or size >= last or may_be_thousands:
            return None
        total, position, last = total + amount * size, part.end(), size
    return total if 0 < position == len(text) else None
