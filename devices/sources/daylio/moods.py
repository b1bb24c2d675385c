"""Moods can be added, renamed and translated, and the file does not give their level."""

from collections import Counter
from collections.abc import Iterable

from devices.reading.report import Ambiguous
from devices.reading.source import Context

STOCK = {"awful": "1", "bad": "2", "meh": "3", "good": "4", "rad": "5"}
SKIP, SKIP_ALL = "skip", "skip-all"
LEVELS = {"1": "1, awful", "2": "2, bad", "3": "3, so-so", "4": "4, good", "5": "5, great"}


def levels_of(moods: Iterable[str], context: Context) -> dict[str, int]:
    """Takes each entry's mood, as `plain` text. Asks about the commonest first."""
    counts = Counter(filter(None, moods))
    answers = {
        mood: context.answers.about("mood", mood) or _stock_level(mood) for mood, _ in counts.most_common()
    }
    unplaced = [mood for mood, answer in answers.items() if not answer]
    if unplaced and context.may_ask and SKIP_ALL not in answers.values():
        mood, others = unplaced[0], len(unplaced) - 1
        text = f"“{mood}” is the mood of {_entries(counts[mood])} in Daylio."
        text += " The file does not say how good a mood that is."
        options = LEVELS | {SKIP: "leave it out"}
        if others:
            text += f" There {'is' if others == 1 else 'are'} {others} more to place."
            options[SKIP_ALL] = "leave the rest out too"
        raise Ambiguous(text, question="mood", subject=mood, options=options)
    for mood, answer in answers.items():
        if answer not in LEVELS:
            left_out = (
                f"The mood “{mood}” ({_entries(counts[mood])}) has no place on the scale, and was left out."
            )
            hint = "" if context.may_ask or answer else f' Place it with --mood "{mood}=N", from 1 to 5.'
            context.report.note(left_out + hint)
        elif answer != _stock_level(mood):
            context.report.note(f"The mood “{mood}” counts as {answer} of 5.")
    return {mood: int(answer) for mood, answer in answers.items() if answer and answer in LEVELS}


def _stock_level(mood: str) -> str | None:
    return STOCK.get(mood.rstrip(".!"))


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count:,} entries"
