from django.urls import include, path

AREAS = (
    "review",
    "caseload",
    "practice",
    "messages",
    "my_day",
    "estimates",
    "plan",
    "routines",
    "trials",
    "bedroom",
)

urlpatterns = [path("", include(f"{__name__}.{area}")) for area in AREAS]
