"""A Home Assistant on loopback, with the real one's oddities, and faults on demand."""

import json
import threading
from contextlib import contextmanager, suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.devices.connections.stand_in import Reply

TOKEN = "a-long-lived-token"
BROKEN = Reply("500 Internal Server Error\n\nServer got itself in trouble", 500)
SERVICES = {
    "climate/set_temperature",
    "humidifier/set_humidity",
    "light/turn_on",
    "media_player/volume_set",
    "media_player/play_media",
    "media_player/media_stop",
}


class StandIn:
    def __init__(self):
        self.unit, self.states, self.history = "°C", {}, {}
        self.requests, self.commands, self.over = [], [], threading.Event()
        self.token, self.deaf = TOKEN, False
        self.fault = lambda method, path: None  # may return a Reply to give instead

    def put(self, entity, state=None, **attributes):
        was = self.states.get(entity, {"state": None, "attributes": {}})
        self.states[entity] = {
            "entity_id": entity,
            "state": state or was["state"],
            "attributes": was["attributes"] | attributes,
        }

    def shows(self, entity, name):
        return self.states[entity]["attributes"].get(name)

    def record(self, entity, at, state, unit):
        change = {"state": state, "attributes": {"unit_of_measurement": unit}, "last_updated": at.isoformat()}
        self.history.setdefault(entity, []).append(change)

    def respond(self, method, target, authorization, body):
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        self.requests.append((method, path))
        if reply := self.fault(method, path):
            return reply
        if authorization != f"Bearer {self.token}":
            return Reply("401: Unauthorized", 401)
        match path.removeprefix("/api/").split("/"):
            case ["config"]:
                return Reply({"unit_system": {"temperature": self.unit}})
            case ["states"]:
                return Reply(list(self.states.values()))
            case ["states", entity] if entity in self.states:
                return Reply(self.states[entity])
            case ["history", "period", start]:
                return self._history(start, query)
            case ["services", domain, service] if method == "POST":
                return self._command(f"{domain}/{service}", dict(body))
        return Reply({"message": "Entity not found."}, 404)

    def _history(self, start, query):
        try:
            first, last = datetime.fromisoformat(start), datetime.fromisoformat(query["end_time"])
        except ValueError:
            return Reply({"message": "Invalid end_time"}, 400)
        changes = self.history.get(query["filter_entity_id"], [])
        timed = [(datetime.fromisoformat(change["last_updated"]), change) for change in changes]
        found = [change | {"last_updated": first.isoformat()} for at, change in timed if at <= first][-1:]
        found += [change for at, change in timed if first < at < last]
        return Reply([found] if found else [])

    def _command(self, service, fields):
        self.commands.append((service, dict(fields)))
        entity = fields.pop("entity_id")
        if service not in SERVICES or not (fields or service.endswith("stop")):
            return Reply("400: Bad Request", 400)
        was = self.states.get(entity)
        if not was or was["state"] == "unavailable" or self.deaf:
            return Reply([])
        if service == "climate/set_temperature":
            has = was["attributes"]
            if not all(name in has and has["min_temp"] <= n <= has["max_temp"] for name, n in fields.items()):
                return BROKEN
        state = {"play_media": "playing", "media_stop": "off", "turn_on": "on"}.get(service.partition("/")[2])
        self.put(entity, state, **fields)
        if state == "off":
            self.states[entity]["attributes"] = {}
        return Reply([] if self.states[entity] == was else [self.states[entity]])


def sent(home):
    return [fields["temperature"] for _, fields in home.commands]


@contextmanager
def serving(home, tls=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            home.host_header = self.headers["Host"]
            reply = home.respond(
                self.command, self.path, self.headers["Authorization"], json.loads(sent or "{}")
            )
            body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            with suppress(OSError):
                self.send_response(reply.status)
                for name, value in (
                    {"Content-Length": len(body) + 50 * reply.cut_off} | reply.headers
                ).items():
                    self.send_header(name, value)
                self.flush_headers()
                while reply.stalls and not home.over.wait(0.02):
                    self.wfile.write(b"x")  # a trickle, which no time-out on one read would catch
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        home.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield home
        finally:
            home.over.set()
            server.shutdown()
