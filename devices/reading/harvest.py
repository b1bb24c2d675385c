"""From the paths of an upload to the records that are stored."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from devices.reading.archive import PastLimit
from devices.reading.guard import Guard
from devices.reading.packing import Packer
from devices.reading.progress import Meter
from devices.reading.report import Ambiguous, Report, Unreadable
from devices.reading.shelf import Shelf
from devices.reading.sorting import BROKEN, MALFORMED, sort_out
from devices.reading.source import Context, File, OfMember, OfSource, Source
from devices.sources import SOURCES, UPLOADED


def harvest(
    paths: Sequence[Path], context: Context, progress: Callable[[float], None] = lambda share: None
) -> Shelf:
    """Records by member handle, with "" for events that name no member. Raises Unreadable for none."""
    records = Shelf()
    with ExitStack() as stack:
        claimed, unknown = sort_out(paths, stack, context.report)
        meter = Meter(sum(file.size for files in claimed.values() for file in files), progress)
        for name, files in claimed.items():
            _read_what_is_whole(SOURCES[name], [meter.watching(file) for file in files], context, records)
    if not records:
        raise Unreadable(_why_nothing(claimed, unknown, context.report))
    if unknown:
        names = ", ".join(unknown[:3]) + (", …" if len(unknown) > 3 else "")
        files_that = "1 file that holds" if len(unknown) == 1 else f"{len(unknown):,} files that hold"
        context.report.note(f"Passed over {files_that} nothing that Cairn reads ({names}).")
    progress(1.0)
    return records


def _read_what_is_whole(source: Source, files: list[File], context: Context, shelf: Shelf) -> None:
    """Read the files together. If that fails, name those that fail alone, and read the rest together."""
    before = deepcopy(context.report)
    if not (fault := _attempt(source, files, context, shelf)):
        return
    whole = files
    if len(files) > 1:
        vars(context.report).update(vars(before))  # or the second reading would count each skip again
        whole = [file for file in files if _is_whole(source, file, context)]
    if len(whole) == len(files):
        context.report.skip(BROKEN, _cause(files[0], fault))
    elif whole:
        _read_what_is_whole(source, whole, context, shelf)


def _is_whole(source: Source, file: File, context: Context) -> bool:
    if fault := _attempt(source, [file], replace(context, report=Report()), Shelf()):
        context.report.skip(BROKEN, _cause(file, fault))
    return not fault


def _attempt(source: Source, files: list[File], context: Context, shelf: Shelf) -> Exception | None:
    """Shelves all the records of these files, or else none, and then returns the fault."""
    mark, guard = shelf.mark(), Guard(context.report, source.label)
    packers, handle, origin = {source.name: Packer(source.name)}, "", source.name

    def shelve() -> None:
        shelf.put(handle, (record for packer in packers.values() for record in packer.records()))

    try:
        for event in source.read(files, context):
            if isinstance(event, OfMember):
                shelve()
                handle = event.handle
            elif isinstance(event, OfSource):
                origin = event.name
                packers.setdefault(origin, Packer(origin))
            elif checked := guard.checked(event):
                packers[origin].add(checked)
    except (Ambiguous, PastLimit):
        raise
    except MALFORMED as fault:
        shelf.take_back(mark)
        return fault
    shelve()
    return None


def _cause(file: File, error: Exception) -> str:
    if not isinstance(error, Unreadable):
        return f"{file.name}: it is damaged, cut off or laid out in a way that Cairn does not know"
    return str(error) if file.name.rpartition("/")[2] in str(error) else f"{file.name}: {error}"


def _why_nothing(claimed: dict[str, list[File]], unknown: list[str], report: Report) -> str:
    if BROKEN in report.skipped:
        return " ".join(place.rstrip(".") + "." for place in report.skipped[BROKEN].places)
    if claimed:
        labels = " and ".join(SOURCES[name].label for name in claimed)
        skips = [f"{reason}: {skipped.places[0]}." for reason, skipped in report.skipped.items()]
        return " ".join(
            [f"Cairn read this as {labels}, but found no data that it can use.", *report.notes, *skips[:3]]
        )
    if not unknown:
        return "The upload is empty: it holds no files."
    what = unknown[0] if len(unknown) == 1 else f"any of these {len(unknown):,} files"
    return f"Cairn does not recognise {what}. It reads: {', '.join(s.label for s in UPLOADED)}."
