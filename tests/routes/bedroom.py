from devices.connections.home import keep_home
from devices.models.home import AllowedHost
from devices.sources.home_assistant.addresses import parse
from tests.routes import LEAD, MEMBER, MEMBERS, Route


def routes(practice):
    keep_home(member=practice.member, address=parse("home.invalid"), token="token", entities={})
    host = AllowedHost.objects.create(host="allowed.invalid", port=8123)
    return [
        Route("bedroom", MEMBERS),
        Route("connect_home", MEMBERS),
        Route("home_sensors", {MEMBER}),
        Route("home_opt_in", {MEMBER}, ("light",), {"stop": ""}),
        Route("sync_home", {MEMBER}),
        Route("disconnect_home", {MEMBER}),
        Route("allowed_hosts", {LEAD}, post={"address": "other.invalid"}),
        Route("disallow_host", {LEAD}, (host.pk,)),
    ]
