import pytest
from django.template import RequestContext, Template
from django.urls import reverse

from accounts.kinds import Kind
from accounts.refusal import Refused
from coaching.advice.gate import released_to
from coaching.advice.models import Recommendation
from coaching.advice.selectors.cautions import OpenAdvice
from coaching.advice.selectors.restrictions import closed_topics
from coaching.advice.services.restrictions import rule_out
from coaching.advice.services.sending import write_own
from coaching.intake.services import save_intake
from coaching.review.services.decisions import reject
from insights.catalogue.guidelines import GUIDELINES
from insights.models import TagLever
from tests.coaching.review.desk import decide, insight, later, rule, topics
from tests.practice import share, signed_in


def write(practice, guideline="", **form):
    if start := GUIDELINES.get(guideline):
        form = {"title": start.title, "text": start.text, "action": start.action} | form
    path = reverse("write_advice", args=[practice.member.pk])
    return signed_in(practice.coach).post(f"{path}?from={guideline}", form)


def never(practice, **form):
    return signed_in(practice.coach).post(reverse("restrictions", args=[practice.member.pk]), form)


def test_a_member_with_no_data_gets_a_guideline_labelled_as_general(practice):
    write(practice, "daily_steps", target="5000")
    with later(seconds=11):
        sent = released_to(practice.member).get()
        assert "General advice: A daily walk" in signed_in(practice.member).get(reverse("today")).text
    assert (sent.habit, sent.direction, sent.target) == ("steps", 1, 5000) and "5,000 steps" in sent.action


def test_a_coach_writes_from_scratch_and_a_double_click_sends_once(practice):
    answers = [write(practice, title="Call your sister", action="This Sunday.") for _ in range(2)]
    assert answers[0].status_code == 302 and "already" in answers[1].text
    sent = Recommendation.objects.get()
    assert (sent.title, sent.target, sent.review) == ("Call your sister", None, None)


@pytest.mark.parametrize("form", [{"action": " "}, {"action": "x" * 2001}, {"topic": "nonsense"}])
def test_a_faulty_form_sends_nothing_and_keeps_what_was_typed(practice, form):
    page = write(practice, **{"title": "My long thought", "action": "Do."} | form).text
    assert 'role="alert"' in page and "My long thought" in page and not Recommendation.objects.exists()


def test_a_restriction_blocks_the_queue_approval_and_own_advice_until_it_is_lifted(desk):
    never(desk, topic="alcohol", reason="In recovery")
    assert len(topics(desk)) == 3 and "alcohol" not in topics(desk)
    for finding in (rule(desk, "alcohol"), insight(desk, "alcohol_drinks")):
        assert 'role="alert"' in decide(desk, finding, text="So.", action="Do.", words_checked="on")
    write(desk, "dry_evenings", words_checked="on")
    write(desk, title="So", action="Do.", topic="alcohol", words_checked="on")
    assert not Recommendation.objects.exists()
    never(desk, allow="alcohol")
    assert "alcohol" in topics(desk)


def test_words_on_a_ruled_out_topic_are_stopped_until_the_coach_confirms_them(practice):
    never(practice, topic="exercise")
    page = write(practice, title="Fresh air", action="Go for a run.").text
    assert (
        "never to advise" in page and 'name="words_checked"' in page and not Recommendation.objects.exists()
    )
    write(practice, title="Rest", action="Do not run yet.", words_checked="on")
    assert Recommendation.objects.get().title == "Rest"


def test_ruling_out_walking_covers_every_form_of_exercise_and_nothing_else(practice):
    TagLever.objects.create(member=practice.member, tag="tag:gym", healthy=1, by=practice.coach)
    never(practice, topic="steps")
    assert closed_topics(practice.member) == {"steps", "exercise", "late_exercise"}
    never(practice, topic="tag:gym")
    assert "tag:gym" in closed_topics(practice.member)
    assert never(practice, topic="nonsense").status_code == 409


def test_a_new_restriction_withdraws_advice_on_it(desk):
    wine, _ = desk.approve(rule(desk, "alcohol")), desk.approve(rule(desk, "exercise"))
    rule_out(member=desk.member, coach=desk.coach, topic="exercise")
    assert list(released_to(desk.member)) == [wine]
    with pytest.raises(Refused):
        rule_out(member=desk.member, coach=desk.other_coach, topic="alcohol")


def test_a_new_restriction_only_flags_advice_whose_words_touch_on_it(practice):
    never(practice, topic="exercise")
    write(practice, title="Rest", action="Do not run yet.", words_checked="on")
    write(practice, title="Fresh air", action="Walk to work.")
    write(practice, title="Unwind", action="Take a stroll.", topic="stress")
    write(practice, title="Family", action="Call your sister.")
    never(practice, topic="steps")
    assert not Recommendation.objects.exclude(withdrawn_at=None)
    page = signed_in(practice.coach).get(reverse("member_advice", args=[practice.member.pk])).text
    assert page.count("touch on “Walking and steps”") == 2


def test_a_tag_is_not_offered_to_a_coach_with_whom_habits_are_not_shared(practice):
    TagLever.objects.create(member=practice.member, tag="tag:sauna", healthy=1, by=practice.former_coach)
    coach, path = signed_in(practice.coach), reverse("member_advice", args=[practice.member.pk])
    assert "sauna" in coach.get(path).text
    share(practice.member, kinds=Kind.SLEEP)
    assert "sauna" not in coach.get(path).text


def test_a_card_reminds_the_coach_of_a_pregnancy_and_of_a_warning_sign(desk):
    assert "pregnant" not in signed_in(desk.coach).get(reverse("queue")).text
    save_intake(member=desk.member, answers={"pregnant": True, "dozes_driving": True})
    page = signed_in(desk.coach).get(reverse("queue")).text
    assert page.count("they are pregnant") == page.count("dozing off while driving") == 3


def test_the_coach_is_warned_at_three_open_recommendations_and_of_a_conflict(desk):
    def card():
        return signed_in(desk.coach).get(reverse("finding", args=[rule(desk, "exercise").pk])).text

    def advise(title, topic=""):
        return write_own(
            member=desk.member, coach=desk.coach, title=title, text="", action="Do.", topic=topic
        )

    advise("One")
    advise("Easy days", "recovery")
    assert "may conflict with “Easy days”" in card() and "open recommendations" not in card()
    third = advise("Swim", "exercise")
    assert "already has 3 open" in card() and "“Swim” is open on the same topic" in card()
    Recommendation.objects.filter(pk=third.pk).update(response="declined")
    assert "open recommendations" not in card()


def test_the_panels_show_every_finding_what_came_of_advice_and_the_restrictions(desk, rf):
    sent = desk.approve(rule(desk, "alcohol"))
    Recommendation.objects.filter(pk=sent.pk).update(response="helped")
    reject(finding=insight(desk, "steps"), coach=desk.coach, reason="known")
    rule_out(member=desk.member, coach=desk.coach, topic="exercise", reason="<i>Knee</i>")
    request = rf.get("/")
    request.user = desk.coach
    tags = "{% load advice review %}"
    tags += "{% findings_panel member %}{% sent_panel member %}{% restrictions_panel member %}"
    page = Template(tags).render(RequestContext(request, {"member": desk.member}))
    assert all(reverse("finding", args=[finding.pk]) in page for finding in desk.member.findings.all())
    for words in ("Approved (1)", "Rejected (1)", "Never advised (", "This helped", "&lt;i&gt;Knee"):
        assert words in page


def test_a_pattern_of_the_cycle_conflicts_with_nothing(practice):
    mia = practice.member
    write_own(member=mia, coach=practice.coach, title="Pulse", text="", action="Expect it.", topic="recovery")
    assert "may conflict" in OpenAdvice(practice.coach, [mia]).cautions(mia, "exercise")[0]
    Recommendation.objects.update(family="cycle_body")
    assert OpenAdvice(practice.coach, [mia]).cautions(mia, "exercise") == []


@pytest.mark.parametrize(("family", "conflicts"), [("cycle_body", False), ("cycle_habits", True)])
def test_a_card_about_the_cycle_conflicts_only_if_it_asks_for_a_change(desk, family, conflicts):
    write_own(member=desk.member, coach=desk.coach, title="Rest", text="", action="Rest.", topic="recovery")
    card = insight(desk, "steps")
    desk.member.findings.filter(pk=card.pk).update(family=family)
    page = signed_in(desk.coach).get(reverse("finding", args=[card.pk])).text
    assert ("may conflict" in page) == conflicts
