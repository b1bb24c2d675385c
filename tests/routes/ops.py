from cairn.ops.health import PARTS, note_alive
from tests.routes import ANYONE, Route


def routes(practice):
    for part in PARTS:
        note_alive(part)
    return [Route("health", ANYONE)]
