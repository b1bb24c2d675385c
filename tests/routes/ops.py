from cairn.ops.health import PARTS, note_alive
from tests.routes import ANYONE, LEAD, Route


def routes(practice):
    for part in PARTS:
        note_alive(part)
    return [
        Route("health", ANYONE),
        Route("manual", ANYONE, ("coaches.md",)),
        Route("test_set_up", {LEAD}, ("email",)),
        Route("confirm_restore", {LEAD}),
    ]
