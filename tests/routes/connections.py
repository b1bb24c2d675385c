from devices.connections.feed import connection_to
from devices.connections.sealing import seal
from devices.connections.tokens import issue_token
from devices.models.connections import VendorKeys
from tests.routes import LEAD, MEMBER, MEMBERS, Route


def routes(practice):
    issue_token(member=practice.member, scope="push")
    connection_to(practice.member, "oura")
    VendorKeys.objects.create(source="oura", client_id="ours", client_secret=seal("ours"))
    keys = {"source": "oura", "oura-client_id": "id", "oura-client_secret": "secret"}
    return [
        Route("connections", MEMBERS),
        Route("new_token", MEMBERS),
        Route("revoke_token", {MEMBER}, (practice.member.tokens.get().pk,)),
        Route("connect_phone", MEMBERS, ("hc_webhook",)),
        Route("connect_vendor", MEMBERS, ("oura",)),
        Route("vendor_callback", MEMBERS, ("oura",)),
        Route("sync_now", {MEMBER}, ("oura",)),
        Route("disconnect", {MEMBER}, ("oura",), {"delete": ""}),
        Route("vendors", {LEAD}, post=keys),
        Route("api_push", set(), ("hc-webhook",), {"timestamp": ""}),  # only a token opens it
    ]
