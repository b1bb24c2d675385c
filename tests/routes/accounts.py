from accounts.services.invitations import invite
from tests.routes import ANYONE, LEAD, MEMBERS, SIGNED_IN, Route


def routes(practice):
    sent = invite(by=practice.lead, role="coach", name="New", email="new@example.org")
    open_to_all = ("login", "logout", "inactive", "reset_password", "reset_password_done")
    return [
        *(Route(f"account_{name}", ANYONE) for name in open_to_all),
        Route("account_reset_password_from_key", ANYONE, ("1", "key")),
        Route("account_reset_password_from_key_done", ANYONE),
        Route("account_change_password", SIGNED_IN),
        Route("join", ANYONE, (sent.link.split("/")[-2],)),
        Route("home", SIGNED_IN),
        Route("settings", SIGNED_IN),
        Route("zones", MEMBERS),
        Route("profile", SIGNED_IN, post={"name": "X"}),
        Route("change_email", SIGNED_IN),
        Route("confirm_email", SIGNED_IN, ("token",)),
        Route("staff_login", {LEAD}, (practice.former_coach.pk,)),
        Route("people", {LEAD}),
        Route("invite", {LEAD}, post={"name": "X", "email": "x@example.org", "role": "lead"}),
        Route("invitation", {LEAD}, (sent.invitation.pk,), {"cancel": ""}),
        Route("assign", {LEAD}, (practice.member.pk,), {"coach": practice.other_coach.pk}),
        Route("invite_many", {LEAD}, post={"people": "X, x@example.org"}),
        Route("archive", {LEAD}, (practice.member.pk,)),
        Route("hand_over", {LEAD}, (practice.coach.pk,), {"coach": practice.other_coach.pk}),
        Route("roles", {LEAD}, (practice.other_coach.pk,), {"is_lead": "on"}),
    ]
