from collections.abc import Mapping
from typing import IO, Any

from django.core.exceptions import SuspiciousOperation
from django.db.models import QuerySet
from django.http import Http404, QueryDict
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ParseError, Throttled, ValidationError
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import SENT_FILE, UNDID_IMPORT, log_access
from accounts.api.endpoint import Endpoint, Shape
from accounts.api.limits import TooLarge
from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import kinds_shown, uploadable_by
from devices.api.upload_shapes import AnswerSerializer, UploadSerializer
from devices.models import Import
from devices.own_measures import is_own, why_closed
from devices.reading.archive import GB, MAX_UPLOAD_BYTES
from devices.reading.report import MOST_COLUMNS
from devices.selectors import imports_of
from devices.selectors.imports import import_within, require_in_sight
from devices.services import imports, uploads
from devices.uploads.mapping import ColumnsForm
from devices.uploads.receiving import IntoFolder

FILE = {"type": "string", "format": "binary"}
FILES = {
    "type": "object",
    "properties": {"files": {"type": "array", "items": FILE, "minItems": 1}},
    "required": ["files"],
}


class UploadFilter(Shape):
    state = serializers.ChoiceField(Import.State.values, required=False)


class LeftUnread(BaseParser):
    """The check for a CSRF token asks for the body, before it is known who may send files."""

    media_type = "multipart/form-data"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> QueryDict:
        return QueryDict()


@extend_schema(tags=["uploads"])
class UploadEndpoint(Endpoint):
    def uploads(self) -> QuerySet[Import]:
        """All of a member's own, and those that a coach made while they may still upload."""
        member, coach = self.caller.member, self.caller.coach
        rows = Import.objects.filter(member=member, listed=True) if member else Import.objects.none()
        if coach:
            rows |= imports_of(coach).filter(member__in=self.caller.members())
        return rows.select_related("member__consent").defer("repeats")

    def upload(self, pk: int) -> Import:
        batch = get_object_or_404(self.uploads(), pk=pk)
        self.log(batch.member)
        return self.shown(batch)

    def shown(self, batch: Import) -> Import:
        if self.caller.is_member(batch.member_id):
            return batch
        return import_within(batch, kinds_shown(member=batch.member, to=self.caller.as_coach()))

    def log(self, member: Member, what: str = "uploads") -> None:
        if self.caller.coach:
            log_access(viewer=self.caller.coach, members=[member], what=what)


class Uploads(UploadEndpoint):
    ordering = "-pk"
    parser_classes = [LeftUnread]

    @extend_schema(
        operation_id="list_uploads", parameters=[UploadFilter], responses=UploadSerializer(many=True)
    )
    def get(self, request: Request, member_id: int) -> Response:
        """Newest first. A coach gets only those that they sent."""
        member = self._member(member_id)
        rows = self.uploads().filter(member=member, **self.query(UploadFilter))
        return self.page(rows, lambda page: UploadSerializer(list(map(self.shown, page)), many=True).data)

    @extend_schema(
        operation_id="send_upload", request={LeftUnread.media_type: FILES}, responses={202: UploadSerializer}
    )
    def post(self, request: Request, member_id: int) -> Response:
        """Send files of any source. A worker reads them: ask for the upload until it has left `reading`."""
        member = self._member(member_id)
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_UPLOAD_BYTES:
            raise TooLarge(f"An upload can be {MAX_UPLOAD_BYTES // GB} GB at most.")
        if not uploads.has_room(member):
            raise Throttled(detail="Several uploads are still waiting. Let them finish first.")
        files = IntoFolder(member.pk)
        try:
            MultiPartParser(request.META, request._request, [files]).parse()
            if not files.names:
                raise ValidationError({"files": ["Send at least one file."]})
            batch = uploads.queue_upload(
                member=member, by=self.caller.user, folder=files.folder.name, names=files.names
            )
        except (MultiPartParserError, SuspiciousOperation) as fault:
            raise ParseError(f"Send files as multipart/form-data, or as one zip. {fault}") from None
        finally:
            if not member.imports.filter(folder=files.folder.name).exists():
                files.discard()
        self.log(member, SENT_FILE)
        return Response(UploadSerializer(self.upload(batch.pk)).data, status=202)

    def _member(self, member_id: int) -> Member:
        member = get_object_or_404(self.caller.members(), pk=member_id)
        if not (self.caller.is_member(member_id) or uploadable_by(self.caller.as_coach()).contains(member)):
            raise Http404
        self.log(member)
        return member


class OneUpload(UploadEndpoint):
    @extend_schema(operation_id="get_upload", responses=UploadSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Its state, and then what came in, the question that it waits on, or why it failed."""
        return Response(UploadSerializer(self.upload(pk)).data)


class UploadAnswer(UploadEndpoint):
    @extend_schema(operation_id="answer_upload", request=AnswerSerializer, responses={202: UploadSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Answer the question of an upload that is `asking`. Its files are then read again."""
        batch, given = self.upload(pk), self.body(AnswerSerializer)
        if batch.state != Import.State.ASKING:
            raise Refused("This upload is not waiting for an answer.")
        require_in_sight(batch)
        if batch.outcome["question"] == "columns":
            chosen = given.get("columns", batch.answers.get("columns", {}))
            columns = _mapping(chosen, batch.outcome["columns"])
            uploads.map_columns(batch, columns=columns, confirmed=given["confirm"])
        elif "subject" in given and given["subject"] != batch.outcome.get("subject", ""):
            raise Refused("This upload is now asking about something else.")
        elif given.get("answer") in batch.outcome["options"]:
            uploads.answer_question(batch, answer=given["answer"])
        else:
            raise ValidationError({"answer": [f"Give one of: {' '.join(batch.outcome['options'])}"]})
        return Response(UploadSerializer(self.upload(pk)).data, status=202)


class Undo(UploadEndpoint):
    @extend_schema(operation_id="undo_upload", request=None, responses=UploadSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Remove what an upload brought, or cancel one that is `asking`."""
        batch = self.upload(pk)
        if batch.state == Import.State.ASKING:
            uploads.cancel(batch)
        else:
            require_in_sight(batch)
            imports.undo(batch)
        self.log(batch.member, UNDID_IMPORT)
        return Response(UploadSerializer(self.upload(pk)).data)


def _mapping(chosen: dict[str, str], columns: list[dict[str, Any]]) -> dict[str, str]:
    if len(chosen) > 10 * MOST_COLUMNS:
        raise ValidationError({"columns": [f"Map {10 * MOST_COLUMNS:,} columns at most."]})
    if len(columns) >= MOST_COLUMNS:  # the file has more than are listed
        columns = [{"name": name, "samples": []} for name in chosen]
    fields = {column["name"]: f"column_{number}" for number, column in enumerate(columns)}
    if unknown := chosen.keys() - fields.keys():
        raise ValidationError({"columns": [f"There is no question about “{min(unknown)}”."]})
    if closed := next(filter(None, map(why_closed, filter(is_own, chosen.values()))), ""):
        raise ValidationError({"columns": [closed]})
    form = ColumnsForm(
        {fields[name]: meaning for name, meaning in chosen.items()}, columns=columns, chosen={}
    )
    if not form.is_valid():
        raise ValidationError({"columns": [str(why[0]) for why in form.errors.values()]})
    return form.mapping()
