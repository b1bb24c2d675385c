"""Photos of meals. Only the time at which each was taken is kept: never the picture or its place."""

import re
import struct
import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo

from devices.events import MEAL, Event, Reading
from devices.reading.archive import MB
from devices.reading.dates import utc_offset
from devices.reading.source import Context, File, Source

MAX_PHOTO_BYTES = 64 * MB
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1")
EXIF_IFD, TAKEN, TAKEN_OFFSET = 0x8769, 0x9003, 0x9011
# JPEG and HEIC both hold EXIF in this form, so no picture has to be decoded.
_EXIF = re.compile(rb"Exif\0\0(?:MM\0\*|II\*\0)")


def claims(file: File) -> bool:
    return file.head.startswith(b"\xff\xd8\xff") or (
        file.head[4:8] == b"ftyp" and file.head[8:12] in HEIF_BRANDS
    )


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    for file in files:
        if taken := _taken(file, context.timezone):
            yield Reading(MEAL, taken, 1)
        else:
            context.report.skip("The photo does not say when it was taken; upload the original", file.name)


def _taken(file: File, zone: tzinfo) -> datetime | None:
    from PIL import Image

    with file.open() as stream:
        data = stream.read(MAX_PHOTO_BYTES)
    if not (found := _EXIF.search(data)):
        return None
    exif = Image.Exif()
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of each odd tag
            exif.load(data[found.start() :])
            tags = exif.get_ifd(EXIF_IFD)
        taken = datetime.strptime(str(tags[TAKEN]).strip("\0 "), "%Y:%m:%d %H:%M:%S")
    except (LookupError, ValueError, OSError, SyntaxError, struct.error):
        return None
    return taken.replace(tzinfo=utc_offset(str(tags.get(TAKEN_OFFSET, "")).strip("\0 ")) or zone)


SOURCE = Source(
    name="meal_photos",
    label="Meal photos",
    how_to="Upload photos of your meals (JPEG or HEIC) straight from the camera roll: messaging apps strip "
    "the time. Cairn keeps only when each was taken, and deletes the picture and its location.",
    rank=70,
    metrics=frozenset({"meal_to_bed_minutes"}),
    claims=claims,
    read=read,
)
