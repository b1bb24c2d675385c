from django.urls import path

from coaching.trials.views import adherence, experiments, follow_ups, lists, pauses

urlpatterns = [
    path("me/results/", lists.mine, name="my_results"),
    path("me/plan/answer/", adherence.answer, name="adherence_answer"),
    path("members/<int:member_id>/results/", lists.of_member, name="member_results"),
    path("members/<int:member_id>/results/propose/", experiments.propose, name="propose_experiment"),
    path("members/<int:member_id>/pauses/", pauses.pause, name="pause"),
    path("members/<int:member_id>/pauses/<int:pk>/", pauses.end_pause, name="end_pause"),
    path("experiments/<int:pk>/", experiments.page, name="experiment"),
    path("experiments/<int:pk>/stop/", experiments.stop, name="stop_experiment"),
    path("follow-ups/<int:pk>/", follow_ups.page, name="follow_up"),
    path("follow-ups/<int:pk>/decision/", follow_ups.act, name="act_on_follow_up"),
    path("follow-ups/advice/<int:pk>/change/", follow_ups.change_advice, name="change_advice"),
    path("practice/what-works/", lists.what_works, name="what_works"),
]
