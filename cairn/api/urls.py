from django.urls import URLPattern, URLResolver, include, path

from accounts.api.members import Members
from cairn.api import schema as api_schema
from coaching.advice import api as recommendations
from coaching.diary.api import check_ins, log
from coaching.plan import api as plan
from coaching.review.api import findings, reviews
from coaching.today import api as data
from devices.api import uploads

of_a_member = [
    path("days/", data.Days.as_view(), name="api_days"),
    path("events/", data.Events.as_view(), name="api_events"),
    path("entries/", log.Entries.as_view(), name="api_entries"),
    path("entries/<uuid:uid>/", log.OneEntry.as_view(), name="api_entry"),
    path("check-ins/<date:day>/", check_ins.OneCheckIn.as_view(), name="api_check_in"),
    path("uploads/", uploads.Uploads.as_view(), name="api_uploads"),
    path("recommendations/", recommendations.Recommendations.as_view(), name="api_recommendations"),
    path("plan/", plan.TonightsPlan.as_view(), name="api_plan"),
    path("plan/skips/", plan.Skips.as_view(), name="api_skips"),
]
v1: list[URLPattern | URLResolver] = [
    path("members/", Members.as_view(), name="api_members"),
    path("members/<int:member_id>/", include(of_a_member)),
    path("uploads/<int:pk>/", uploads.OneUpload.as_view(), name="api_upload"),
    path("uploads/<int:pk>/answer/", uploads.UploadAnswer.as_view(), name="api_upload_answer"),
    path("uploads/<int:pk>/undo/", uploads.Undo.as_view(), name="api_upload_undo"),
    path("findings/", findings.Findings.as_view(), name="api_findings"),
    path("findings/<int:pk>/", findings.OneFinding.as_view(), name="api_finding"),
    path("findings/<int:pk>/review/", reviews.Decision.as_view(), name="api_review"),
    path("reviews/", reviews.Reviews.as_view(), name="api_reviews"),
    path("recommendations/<int:pk>/", recommendations.OneRecommendation.as_view(), name="api_recommendation"),
    path("recommendations/<int:pk>/receipt/", recommendations.ReadReceipt.as_view(), name="api_receipt"),
    path("recommendations/<int:pk>/response/", recommendations.MemberResponse.as_view(), name="api_response"),
    path("recommendations/<int:pk>/withdrawal/", recommendations.Withdrawal.as_view(), name="api_withdrawal"),
]

urlpatterns = [
    path("v1/", include(v1)),
    path("schema/", api_schema.schema, name="api_schema"),
    path("docs/", api_schema.docs, name="api_docs"),
]
