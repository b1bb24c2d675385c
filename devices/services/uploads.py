"""An upload waits as files and a row until a worker has read it. Then the files are deleted."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from accounts.leases import LeaseLost, enqueue_on_commit
from accounts.models import Member, User
from accounts.refusal import Erased, Refused
from accounts.services.members import lock_member
from accounts.sweeps import sweep
from devices.merging import merge
from devices.models import Import
from devices.reading.harvest import harvest
from devices.reading.report import MOST_COLUMNS, Ambiguous, Answers, Unreadable, remarks
from devices.reading.source import Context
from devices.records import Record
from devices.services.days import adopt_choices
from devices.services.imports import store
from devices.sources.daylio.moods import LEVELS
from devices.uploads import waiting_files

logger = logging.getLogger(__name__)

ATTEMPTS = 3  # a file that kills its worker this often is given up on
MOST_WAITING = 5  # uploads that one member may have unread at once
PREVIEW_DAYS = 5
UNFINISHED = (Import.State.READING, Import.State.ASKING)


def has_room(member: Member) -> bool:
    return member.imports.filter(state__in=UNFINISHED).count() < MOST_WAITING


def queue_upload(
    *, member: Member, by: User | None, folder: str, names: Sequence[str], sending: str = ""
) -> Import:
    """A `sending` that is being read, or is in, is not queued again: it gives the first one's import."""
    first, *others = dict.fromkeys(name.partition("/")[0] for name in names)  # a folder counts once
    name = first[:160] + (f" and {len(others):,} more" if others else "")
    try:
        waiting_files.hand_over(folder)
    except Exception:  # each storage has errors of its own
        logger.exception("An upload could not be put in the storage.")
        raise Refused("Cairn could not store the upload just now. Please try again later.") from None
    with transaction.atomic():
        standing = lock_member(member.pk).imports.filter(state__in=(*UNFINISHED, Import.State.DONE))
        if not (earlier := standing.filter(by=by, sending=sending).exclude(sending="").first()):
            enqueue_on_commit("devices.tasks.read_uploads")
            return Import.objects.create(member=member, by=by, name=name, folder=folder, sending=sending)
    waiting_files.delete(folder)
    return earlier


def answer_question(batch: Import, *, answer: str) -> None:
    """`answer` is one of the options of the question that the upload waits on."""
    question, subject = batch.outcome["question"], batch.outcome.get("subject")
    settled = batch.answers.get("by_subject", {}) | {f"{question} {subject}": answer}
    _read_again(batch, {"by_subject": settled} if subject else {question: answer}, confirmed=False)


def map_columns(batch: Import, *, columns: Mapping[str, str], confirmed: bool) -> None:
    """If a question comes up on the way, the user sees the preview again before anything is stored."""
    _read_again(batch, {"columns": columns}, confirmed)


def _read_again(batch: Import, answers: Mapping[str, Any], confirmed: bool) -> None:
    """Read the files again, with what the user has said about them."""
    asked = Import.objects.filter(pk=batch.pk, state=Import.State.ASKING)
    again = {"state": Import.State.READING, "progress": 0, "attempts": 0, "free_at": timezone.now()}
    if not asked.update(answers=batch.answers | answers, confirmed=confirmed, **again):
        raise Refused("This upload is no longer waiting for an answer.")
    enqueue_on_commit("devices.tasks.read_uploads")


def cancel(batch: Import) -> None:
    if not Import.objects.filter(pk=batch.pk, state=Import.State.ASKING).update(
        state=Import.State.UNDONE, outcome={}
    ):
        raise Refused("This upload is already being read. Undo it when it has finished.")
    waiting_files.delete(batch.folder)


def read_uploads() -> None:
    sweep(Import.claim_each(Import.objects.filter(state=Import.State.READING)), _read_or_fail)


def _read_or_fail(batch: Import) -> None:
    try:
        _read(batch)
    except Unreadable as error:
        _fail(batch, str(error))
        waiting_files.delete(batch.folder)
    except (LeaseLost, Erased):
        raise
    except (OperationalError, InterfaceError, OSError):  # the database or the storage is away
        logger.exception("Import %s is taken up again when its lease runs out.", batch.pk)
    except Exception as error:
        logger.exception("Import %s failed.", batch.pk)
        if batch.state == Import.State.READING:
            cause = "ran out of memory" if isinstance(error, MemoryError) else "ran into a fault of its own"
            _fail(batch, f"Cairn {cause} while reading this. The lead can see that.")


def clear_abandoned_uploads() -> None:
    """Files that failed through no fault of theirs are kept until now, so that the lead can retry them."""
    oldest = timezone.now() - waiting_files.KEPT
    for batch in Import.objects.filter(state=Import.State.ASKING, free_at__lt=oldest):
        with suppress(LeaseLost):
            _fail(batch, "The question went unanswered for a day, so the file was deleted. Upload it again.")
            waiting_files.delete(batch.folder)
    waiting_files.clear_old(set(Import.objects.filter(state__in=UNFINISHED).values_list("folder", flat=True)))


def _read(batch: Import) -> None:
    if batch.attempts > ATTEMPTS or not waiting_files.exist(batch.folder):
        return _fail(batch, "Reading was interrupted and could not be finished. Please try again.")
    member, by_coach = batch.member, batch.by_id not in (None, batch.member.user_id)
    answers = Answers(**batch.answers)
    answers = replace(answers, by_subject=_moods_placed(member) | answers.by_subject)
    context = Context(member.zone, answers=answers, member=member.handle, by_coach=by_coach, may_ask=True)
    may_ask = not batch.confirmed
    try:
        records = _records_in(batch, context)
    except Ambiguous as doubt:
        if doubt.question == "same_day" and context.report.unknown_columns and "columns" not in batch.answers:
            return _ask_about_columns(batch, context, [])  # one of them may say whose each row is, or when
        question = {"question": doubt.question, "subject": doubt.subject, "options": doubt.options}
        kept = {"text": str(doubt), "columns": batch.outcome.get("columns", [])}
        return batch.write(state=Import.State.ASKING, outcome=question | kept)
    except Unreadable as error:
        if not (may_ask and (context.report.unknown_columns or context.answers.columns)):
            raise
        return _ask_about_columns(batch, context, [], problem=str(error))

    if may_ask and (context.report.unknown_columns or context.answers.columns):
        return _ask_about_columns(batch, context, records)
    adopt_choices(member=batch.member, choices=context.choices)
    store(batch, records, remarks(context.report), context.spellings)
    return waiting_files.delete(batch.folder)


def _records_in(batch: Import, context: Context) -> Iterator[Record]:
    """A database or a long JSON file is copied first, and then read for minutes with no sign of progress."""
    with batch.kept_renewed(), waiting_files.fetched(batch.folder) as folder:
        return harvest(sorted(folder.iterdir()), context, _progress(batch)).each("")


def _moods_placed(member: Member) -> dict[str, str]:
    """A diary is exported again and again, so a mood is placed once. Undoing the import forgets it."""
    earlier = member.imports.filter(state=Import.State.DONE, answers__has_key="by_subject").order_by("pk")
    return {
        about: answer
        for answers in earlier.values_list("answers", flat=True)
        for about, answer in answers["by_subject"].items()
        if about.startswith("mood ") and answer in LEVELS
    }


def _ask_about_columns(batch: Import, context: Context, records: Iterable[Record], problem: str = "") -> None:
    days = merge(records, order={})
    outcome = remarks(context.report)
    # A column that has been mapped is no longer unknown, but the user may still change their mind.
    columns = {column["name"]: column for column in batch.outcome.get("columns", []) + outcome["columns"]}
    for name in context.answers.columns:
        columns.setdefault(name, {"name": name, "samples": []})
    mapped = context.answers.columns
    listed = [c for place, c in enumerate(columns.values()) if place < MOST_COLUMNS or c["name"] in mapped]
    outcome |= {
        "question": "columns",
        "text": problem,
        "columns": listed,
        "preview": [[day.isoformat(), days[day].values] for day in sorted(days)[:PREVIEW_DAYS]],
    }
    batch.write(state=Import.State.ASKING, outcome=outcome)


def _progress(batch: Import) -> Callable[[float], None]:
    """Show how far reading has come, twice a second at most, and stop if it is no longer this worker's."""
    ours = Import.objects.filter(pk=batch.pk, state=Import.State.READING, attempts=batch.attempts)
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            if not ours.update(progress=0.9 * share):
                raise LeaseLost
            last = time.monotonic()

    return report


@transaction.atomic
def _fail(batch: Import, reason: str) -> None:
    batch.write(state=Import.State.FAILED, outcome={"error": reason})
    batch.events.all().delete()
