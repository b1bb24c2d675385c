"""Write the files of an upload straight into a folder of their own."""

import shutil
import uuid
import zlib
from typing import Any

from django.core.files.uploadhandler import FileUploadHandler
from django.http.multipartparser import MultiPartParser

from accounts.digests import digest_of
from devices.uploads.waiting_files import new_folder

MOST_PARTS = 8  # of a path; a Takeout has four or five


class _KeepingFolders(MultiPartParser):
    """Django drops the folders from a name, but they tell a vendor's tables from the member's own."""

    def sanitize_file_name(self, file_name: str) -> str | None:
        parts = [part for part in map(super().sanitize_file_name, file_name.split("/")) if part]
        del parts[1 : 1 - MOST_PARTS]
        return "/".join(parts) or None


class IntoFolder(FileUploadHandler):
    """Django's own handler keeps every file open, and a Takeout folder has thousands."""

    chunk_size = 2**20

    def __init__(self, member_id: int) -> None:
        super().__init__()
        self.folder = new_folder(member_id)
        self.names: list[str] = []
        self._parsing, self._checksum = False, 0

    def handle_raw_input(self, *args: Any, **kwargs: Any) -> Any:
        if self._parsing:  # the parser below asks too
            return None
        self._parsing = True
        body, meta, _, _, encoding = args
        return _KeepingFolders(meta, body, [self], encoding).parse()

    def new_file(self, field_name: str, file_name: str, *args: Any, **kwargs: Any) -> None:
        super().new_file(field_name, file_name, *args, **kwargs)
        parts = [_shortened(part) for part in file_name.split("/")]
        self._path = self.folder.joinpath(*parts)
        while self._path.exists() or any(parent.is_file() for parent in self._path.parents):
            self._path = self.folder / f"{uuid.uuid4().hex[:4]} {parts[-1]}"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        with self._path.open("ab") as file:
            file.write(raw_data)
        self._checksum = zlib.crc32(raw_data, self._checksum)

    def file_complete(self, file_size: int) -> None:
        self.names.append(self._path.relative_to(self.folder).as_posix())

    def sending(self, page: str) -> str:
        """Names these files from this page, whose CSRF token is masked afresh each time that it is drawn."""
        return digest_of(f"{page} {len(self.names)} {self._checksum}") if page else ""

    def upload_interrupted(self) -> None:
        self.discard()

    def discard(self) -> None:
        self.names = []
        shutil.rmtree(self.folder, ignore_errors=True)


def _shortened(name: str) -> str:
    """To what a file system allows, keeping the ending."""
    return name.encode()[-200:].decode(errors="ignore")
