from devices.events import Daily
from devices.records import to_record
from devices.services.imports import begin_import, store
from tests.practice import LAST_DAY
from tests.routes import COACH, MEMBER, MEMBERS, Route

OF_AN_IMPORT = ("import", "undo_import", "api_upload", "api_upload_undo")


def coachs_imports(practice):
    """One that is in and one that waits. Both hold the member's last day, and quote it."""
    member, coach = practice.member, practice.coach
    values = member.days.get(date=LAST_DAY).values
    quoted = [f"{name} {value}" for name, value in values.items()]
    done = begin_import(member=member, name="from the clinic.csv", by=coach)
    remarks = {"skipped": [{"reason": "Not a date", "count": 1, "places": quoted}]}
    store(done, [to_record("garmin", Daily(LAST_DAY, values))], remarks)
    question = {
        "question": "columns",
        "columns": [{"name": "Notes", "samples": quoted}],
        "preview": [[str(LAST_DAY), values]],
    }
    asking = member.imports.create(by=coach, name="more.csv", state="asking", outcome=question, folder="none")
    return done.pk, asking.pk


def routes(practice):
    member, batch = practice.member.pk, practice.member.imports.earliest("pk").pk
    done, asking = coachs_imports(practice)
    return [
        *(Route(name, {MEMBER, COACH}, (pk,)) for name in OF_AN_IMPORT for pk in (done, asking)),
        Route("api_upload_answer", {MEMBER, COACH}, (asking,), {"confirm": True}),
        Route("days", {MEMBER, COACH}, (member,)),
        Route("day", {MEMBER, COACH}, (member, LAST_DAY), {"steps": 1}),
        Route("upload", {MEMBER, COACH}, (member,)),
        Route("import", {MEMBER}, (batch,)),
        Route("undo_import", {MEMBER}, (batch,)),
        Route("exclude_day", MEMBERS, (LAST_DAY,), {"exclude": ""}),
        Route("sources", MEMBERS),
    ]
