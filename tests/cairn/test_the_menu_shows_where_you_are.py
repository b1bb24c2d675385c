import pytest

from tests.practice import signed_in


@pytest.mark.parametrize(
    ("who", "path", "label"),
    [
        ("member", "/me/recommendations/", "My data"),
        ("member", "/me/sources/", "My data"),
        ("member", "/good-nights/{pk}/", "My data"),
        ("member", "/members/{pk}/routine/", "My data"),
        ("member", "/me/roster/", "Today"),
        ("member", "/members/{pk}/goals/number/", "Today"),
        ("member", "/members/{pk}/question/", "Today"),
        ("member", "/me/about/", "Settings"),
        ("coach", "/good-nights/{pk}/", "Members"),
        ("lead", "/people/urgent-help/", "Practice"),
        ("lead", "/password/", "Settings"),
    ],
)
def test_an_inner_page_lights_the_link_that_leads_to_it(practice, who, path, label):
    page = signed_in(getattr(practice, who)).get(path.format(pk=practice.member.pk))
    assert page.context["here"].label == label
