"""Write to a group, and see what became of each copy."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import as_coach, log_access
from accounts.forms.refusals import refusal_as_error
from accounts.models import User
from coaching.advice.selectors.cautions import OpenAdvice
from coaching.advice.selectors.library import library_of, saved_named, what_is_followed
from coaching.caseload.selectors.members import groups_of
from coaching.groups.forms import PostForm
from coaching.groups.models import Copy, GroupPost
from coaching.groups.selectors import members_of, objection, posts_of
from coaching.groups.services import MOST_MEMBERS, cancel_post, post_to_group
from insights.catalogue.guidelines import GUIDELINES

PER_PAGE = 10


def write(request: HttpRequest) -> HttpResponse:
    coach, groups = as_coach(request), groups_of(as_coach(request))
    group, what = request.GET.get("group", ""), request.GET.get("what", "")
    members = list(members_of(coach, group)[: MOST_MEMBERS + 1]) if group in ("", *groups) else []
    log_access(viewer=coach, members=members, what="advice")
    post = _starting_from(coach, what)
    post.coach, post.group = coach, group
    advice = OpenAdvice(coach, members)
    rows = [
        (each, objection(post, each), [] if post.is_message else advice.cautions(each, post.topic))
        for each in members
    ]
    form, ticked = PostForm(request.POST or None, post), request.POST.getlist("member")
    context = {"is_message": post.is_message, "follows": what_is_followed(post)}
    if form.is_valid():
        with refusal_as_error(form):
            post_to_group(post=post, members=[each for each in members if str(each.pk) in ticked])
            return redirect("group_posts")
    context |= {
        "form": form,
        "rows": rows,
        "ticked": ticked,
        "group": group,
        "groups": groups,
        "what": what,
        "library": library_of(coach),
        "guidelines": GUIDELINES.values(),
        "guideline": GUIDELINES.get(post.guideline),
    }
    return render(request, "coaching/groups/write.html", context)


def posts(request: HttpRequest) -> HttpResponse:
    coach = as_coach(request)
    page = Paginator(posts_of(coach), PER_PAGE).get_page(request.GET.get("page"))
    log_access(viewer=coach, members=[c.member for post in page for c in post.copies.all()], what="advice")
    rows = [
        (post, {state: [c for c in post.copies.all() if c.state == state] for state in Copy.State.values})
        for post in page
    ]
    return render(request, "coaching/groups/posts.html", {"page": page, "rows": rows})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(posts_of(as_coach(request)), pk=pk)
    log_access(viewer=post.coach, members=[copy.member for copy in post.copies.all()], what="advice")
    stopped = cancel_post(post=post)
    messages.success(request, f"Cancelled for {stopped}." if stopped else "No copy was still waiting.")
    return redirect("group_posts")


def _starting_from(coach: User, what: str) -> GroupPost:
    """A message, general advice by its key, or an entry of the library by its id."""
    if not what:
        return GroupPost()
    if start := GUIDELINES.get(what):
        post = GroupPost(guideline=what, title=start.title, text=start.text, action=start.action)
        post.topic = start.topic
        if start.target:
            post.habit, post.target = start.target.lever.key, start.target.value
        return post
    if not (saved := saved_named(coach, what)):
        raise Http404
    return GroupPost(**{name: getattr(saved, name) for name in GroupPost.ADVICE_FIELDS})
