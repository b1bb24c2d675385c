"""Where the files of an upload wait for a worker.

They arrive in a folder under UPLOAD_DIR, and by default are read right there. With UPLOAD_STORAGE, they
cross to the worker as one tar: a Takeout has thousands of files, and storages differ in the names they take.
"""

import shutil
import tarfile
import tempfile
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, storages
from django.utils import timezone

from devices.reading.scratch import scratch_folder

KEPT = timedelta(days=1)
SUFFIX = ".upload.tar"
CHUNK = 2**20


def new_folder(member_id: int) -> Path:
    """Its name says whose it is, since files that are cut off on their way never get a row."""
    return _here(f"{member_id}-{uuid.uuid4().hex[:20]}")


def arriving_for(member_id: int) -> list[str]:
    return [folder.name for folder in Path(settings.UPLOAD_DIR).glob(f"{member_id}-*")]


def hand_over(folder: str) -> None:
    """Put files that have arrived on this machine within reach of every worker."""
    if storage := _shared():
        _clear_here(wanted=())
        with tempfile.TemporaryFile(dir=settings.UPLOAD_DIR) as packed:
            _pack(_here(folder), packed)
            packed.seek(0)
            storage.save(folder + SUFFIX, File(packed))
        shutil.rmtree(_here(folder))


def exist(folder: str) -> bool:
    if not folder:
        return False
    return storage.exists(folder + SUFFIX) if (storage := _shared()) else _here(folder).is_dir()


@contextmanager
def fetched(folder: str) -> Iterator[Path]:
    """The files on this machine."""
    if not (storage := _shared()):
        yield _here(folder)
        return
    _clear_here(wanted=())
    with scratch_folder() as copy:
        with storage.open(folder + SUFFIX) as packed:
            _unpack(packed, copy)
        yield copy


def copy_out(folder: str, packed: IO[bytes]) -> None:
    """Raises FileNotFoundError unless the copy is whole: a worker may finish with the files at any moment."""
    if storage := _shared():
        with storage.open(folder + SUFFIX) as stored:
            shutil.copyfileobj(stored, packed)
    else:
        _pack(_here(folder), packed)
    if not exist(folder):
        raise FileNotFoundError


def copy_in(folder: str, packed: IO[bytes]) -> None:
    delete(folder)
    _unpack(packed, _here(folder))
    hand_over(folder)


def delete(folder: str) -> None:
    if not folder:
        return
    if storage := _shared():
        storage.delete(folder + SUFFIX)
    with suppress(FileNotFoundError):  # renamed first, so that nobody takes half a folder for the whole
        shutil.rmtree(_here(folder).rename(_here(f"{folder}.deleted")), ignore_errors=True)


def clear_old(wanted: Collection[str]) -> None:
    _clear_here(wanted)
    if not (storage := _shared()):
        return
    with suppress(FileNotFoundError):  # a shared folder is made by the first upload
        for name in storage.listdir("")[1]:
            unwanted = name.endswith(SUFFIX) and name.removesuffix(SUFFIX) not in wanted
            if unwanted and storage.get_modified_time(name) < timezone.now() - KEPT:
                storage.delete(name)


def _shared() -> Storage | None:
    return storages.create_storage(settings.UPLOAD_STORAGE) if settings.UPLOAD_STORAGE else None


def _here(folder: str) -> Path:
    return Path(settings.UPLOAD_DIR) / folder


def _clear_here(wanted: Collection[str]) -> None:
    """Also what a killed process left on this machine, which no other machine can see."""
    for folder in Path(settings.UPLOAD_DIR).iterdir():
        with suppress(FileNotFoundError):
            if folder.name not in wanted and folder.stat().st_mtime < time.time() - KEPT.total_seconds():
                shutil.rmtree(folder, ignore_errors=True)


def _pack(folder: Path, packed: IO[bytes]) -> None:
    with tarfile.open(fileobj=packed, mode="w|", bufsize=CHUNK) as tar:
        tar.add(folder, arcname=".")


def _unpack(packed: IO[bytes], folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    with tarfile.open(fileobj=packed, mode="r|") as tar:
        for entry in tar:
            path = (folder / entry.name).resolve()
            if not path.is_relative_to(folder.resolve()):
                raise tarfile.TarError("A file would land outside its folder.")
            if entry.isfile() and (source := tar.extractfile(entry)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(source, file, CHUNK)
