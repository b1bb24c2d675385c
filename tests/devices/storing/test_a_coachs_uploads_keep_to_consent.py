import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.kinds import EVERYTHING, Kind
from devices.services.uploads import read_uploads
from tests.practice import share, signed_in

WAYS = {
    "page": ("/members/{}/upload/", "/imports/{}/"),
    "api": ("/api/v1/members/{}/uploads/", "/api/v1/uploads/{}/"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_coach_sees_and_undoes_a_file_only_while_all_of_it_is_shared_and_the_member_is_told(practice, way):
    mia, coach = practice.member, signed_in(practice.coach)
    file = SimpleUploadedFile("clinic.csv", b"date,steps,weight_kg\n2026-06-01,9000,71\n")
    coach.post(WAYS[way][0].format(mia.pk), {"files": file})
    read_uploads()
    path = WAYS[way][1].format(mia.imports.get().pk)

    share(mia, kinds=EVERYTHING & ~Kind.BODY)
    assert "clinic.csv" in coach.get(path).text and "2026-06-01" not in coach.get(path).text
    assert "2026-06-01" in signed_in(mia).get(path).text
    assert coach.post(path + "undo/").status_code == 409 and mia.days.exists()

    share(mia, kinds=Kind.ACTIVITY | Kind.BODY)
    assert "2026-06-01" in coach.get(path).text
    coach.post(path + "undo/")
    assert not mia.days.exists()
    log = signed_in(mia).get("/settings/privacy/").text
    assert "Cleo opened your uploads. Cleo undid an import and uploaded a file." in log
