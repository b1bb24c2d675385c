import pytest

from accounts.models import Member
from accounts.services.members import assign_coach
from coaching.intake.models import Intake
from coaching.notices.models import Notice
from coaching.notices.services.deliveries import send_deliveries
from tests.coaching.lists import needs_me
from tests.practice import share, signed_in


def answer(member, **answers):
    return signed_in(member).post("/me/about/", answers, follow=True)


def warned():
    return [notice.user for notice in Notice.objects.filter(purpose="warning").order_by("pk")]


def test_the_coach_is_emailed_without_details_and_the_member_is_told_where_to_get_help(practice, smtp):
    page = answer(practice.member, dozes_driving="True").text
    assert "Do not drive while you are sleepy" in page and "emergency number" in page
    send_deliveries()
    (message,) = smtp.to(practice.coach.email)
    assert "driving" not in message.as_string() and "Mia" not in message.get_content()
    assert needs_me(practice.coach)[0].member == practice.member


def test_each_new_sign_is_told_once(practice):
    answer(practice.member, snores="False")
    assert not warned()
    answer(practice.member, snores="True")
    answer(practice.member, snores="True", work="nights")
    share(practice.member)
    assert len(warned()) == 1
    answer(practice.member, snores="True", dozes_driving="True")
    assert len(warned()) == 2
    answer(practice.member, snores="False")
    assert len(warned()) == 2 and not any(one.news[0].medical for one in needs_me(practice.coach))


def test_a_coach_is_told_only_once_the_member_shares_with_them(practice):
    assign_coach(member=practice.member, coach=practice.other_coach)
    assert "No coach has been told" in answer(practice.member, snores="True").text
    assert not warned()
    share(practice.member)
    assert warned() == [practice.other_coach]


def test_answers_come_back_in_the_members_units_and_silence_is_not_a_no(practice):
    Member.objects.update(imperial=True)
    answer(practice.member, feet=5, inches=10, snores="False", goals="Sleep more\r\n\r\n Drink less ")
    intake = Intake.objects.get()
    assert (intake.height_cm, intake.snores, intake.dozes_driving) == (177.8, False, None)
    assert [goal.text for goal in practice.member.goals.all()] == ["Sleep more", "Drink less"]
    form = signed_in(practice.member).get("/me/about/").context["form"]
    assert (form["feet"].value(), form["inches"].value()) == (5, "10")
    assert 'value="False" id="id_snores_1" checked' in str(form["snores"])


@pytest.mark.parametrize(
    "wrong", [{"height_cm": 1.7}, {"height_cm": "nan"}, {"birth_year": 45}, {"goals": "x" * 201}]
)
def test_an_impossible_answer_is_refused_and_the_rest_stays_typed(practice, wrong):
    page = answer(practice.member, medication="Iron", **wrong)
    assert page.context["form"].errors.keys() == wrong.keys() and "Iron" in page.text
    assert not Intake.objects.exists()
