from django.contrib import messages
from django.core.exceptions import TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import SENT_FILE, UNDID_IMPORT, as_user, log_access, open_row
from accounts.models import Member
from accounts.selectors import kinds_shown, uploadable_by
from devices.metrics import in_order
from devices.models import Import
from devices.reading.archive import GB, MAX_UPLOAD_BYTES
from devices.selectors import imports_of, units_of
from devices.selectors.imports import import_within, require_in_sight
from devices.services import imports, uploads
from devices.sources import UPLOADED
from devices.uploads.mapping import ColumnsForm
from devices.uploads.receiving import IntoFolder


@csrf_exempt  # checked in `_receive`: the check reads the body, so the file handler has to be in place first
def upload(request: HttpRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(uploadable_by(as_user(request)), pk=member_id)
    log_access(viewer=as_user(request), members=[member], what="uploads")
    if request.method != "POST":
        return _upload_page(request, member)
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_UPLOAD_BYTES:
        return _upload_page(request, member, f"An upload can be {MAX_UPLOAD_BYTES // GB} GB at most.", 413)
    if not uploads.has_room(member):
        return _upload_page(request, member, "Several uploads are still waiting. Let them finish first.", 429)
    files = IntoFolder(member.pk)
    request.upload_handlers = [files]
    try:
        return _receive(request, member, files)
    except TooManyFilesSent:
        return _upload_page(request, member, "That folder has too many files. Upload it as a zip.", 413)
    finally:
        if not member.imports.filter(folder=files.folder.name).exists():
            files.discard()


@csrf_protect
def _receive(request: HttpRequest, member: Member, files: IntoFolder) -> HttpResponse:
    request.FILES  # noqa: B018  (reads the body through the handler)
    if not files.names:
        return _upload_page(request, member, "Choose a file or a folder first.", 400)
    sending = files.sending(request.POST.get("csrfmiddlewaretoken", ""))
    batch = uploads.queue_upload(
        member=member, by=as_user(request), folder=files.folder.name, names=files.names, sending=sending
    )
    log_access(viewer=as_user(request), members=[member], what=SENT_FILE)
    return redirect("import", batch.pk)


def _upload_page(request: HttpRequest, member: Member, error: str = "", status: int = 200) -> HttpResponse:
    user = as_user(request)
    earlier, kinds = imports_of(user).filter(member=member)[:100], kinds_shown(member=member, to=user)
    context = {
        "member": member,
        "error": error,
        "most_bytes": MAX_UPLOAD_BYTES,
        "most_gb": MAX_UPLOAD_BYTES // GB,
        "sources": UPLOADED,
        "chosen": next((source for source in UPLOADED if source.name == request.GET.get("source")), None),
        "imports": [import_within(batch, kinds) for batch in earlier],
    }
    return render(request, "devices/upload.html", context, status=status)


def import_page(request: HttpRequest, pk: int) -> HttpResponse:
    batch = _open(request, pk)
    polled = request.headers.get("HX-Target") == "import"
    if batch.outcome.get("withheld"):
        if polled:
            return HttpResponseClientRefresh()
        return render(request, "devices/import_withheld.html", {"batch": batch})
    question = batch.outcome.get("question") if batch.state == Import.State.ASKING else None
    form = None
    if question == "columns":
        chosen = batch.answers.get("columns")
        sent = None if "answer" in request.POST else request.POST  # from the page of an earlier question
        kinds = kinds_shown(member=batch.member, to=as_user(request))
        form = ColumnsForm(sent or None, columns=batch.outcome["columns"], chosen=chosen, kinds=kinds)
        if form.is_valid():
            pressed, previewed = "confirm" in request.POST, form.mapping() == (chosen or {})
            uploads.map_columns(batch, columns=form.mapping(), confirmed=pressed and previewed)
            if pressed and not previewed:
                messages.info(request, "The columns have changed. Check the new preview, then press Import.")
            return redirect("import", pk)
    elif question and request.POST.get("answer") in batch.outcome["options"]:
        subject = batch.outcome.get("subject", "")
        if request.POST.get("subject", subject) == subject:  # or else it is a second click
            uploads.answer_question(batch, answer=request.POST["answer"])
        return redirect("import", pk)
    context = {
        "batch": batch,
        "outcome": batch.outcome,
        "form": form,
        "units": units_of(batch.member),
        "previewed": in_order(name for _, values in batch.outcome.get("preview", []) for name in values),
    }
    return render(request, "devices/import_state.html" if polled else "devices/import.html", context)


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    batch = _open(request, pk)
    if batch.state == Import.State.ASKING:
        uploads.cancel(batch)
        words = "was not imported."
    else:
        require_in_sight(batch)
        words = f"is undone. {imports.undo(batch)}"
    log_access(viewer=as_user(request), members=[batch.member], what=UNDID_IMPORT)
    messages.success(request, f"“{batch.name}” {words}".strip())
    if day := batch.outcome.get("correction"):
        return redirect("day", batch.member_id, day)
    return redirect("upload", batch.member_id)


def _open(request: HttpRequest, pk: int) -> Import:
    user = as_user(request)
    batch = open_row(request, imports_of(user), pk, "uploads")
    return import_within(batch, kinds_shown(member=batch.member, to=user))
