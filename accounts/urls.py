from allauth.account import views as allauth
from django.urls import path, re_path

from accounts.views import inviting, join, people, profile, settings, zones

urlpatterns = [
    # Only these of allauth's pages: nobody signs up without an invitation.
    path("sign-in/", allauth.login, name="account_login"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("password/", allauth.password_change, name="account_change_password"),
    path("password/reset/", allauth.password_reset, name="account_reset_password"),
    path("password/reset/sent/", allauth.password_reset_done, name="account_reset_password_done"),
    path(
        "password/reset/done/",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("join/<str:token>/", join.join, name="join"),
    path("settings/", settings.settings, name="settings"),
    path("settings/zones/", zones.zones, name="zones"),
    path("settings/profile/", profile.profile, name="profile"),
    path("settings/profile/email/", profile.change_email, name="change_email"),
    path("settings/profile/email/<str:token>/", profile.confirm_email, name="confirm_email"),
    path("people/", people.people, name="people"),
    path("people/invite/", inviting.invite, name="invite"),
    path("people/invite/many/", inviting.invite_many, name="invite_many"),
    path("people/invitations/<int:pk>/", inviting.invitation, name="invitation"),
    path("people/members/<int:pk>/archive/", people.archive, name="archive"),
    path("people/staff/<int:pk>/roles/", people.roles, name="roles"),
    path("people/staff/<int:pk>/login/", people.staff_login, name="staff_login"),
]
