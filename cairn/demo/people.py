from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from accounts.kinds import USUAL, Kind
from accounts.models import Member, User
from accounts.services.members import free_handle, set_consent
from accounts.services.zones import move_to_zone
from cairn.demo.simulation import made_up_days
from devices.events import Daily
from devices.metrics import metric
from devices.records import to_record
from devices.services.imports import begin_import, store

DAYS = 150
NAMES = (
    *("Amara Okafor", "Ben Lindqvist", "Carla Moretti", "Dev Raman", "Elin Haugen", "Farid Nazari"),
    *("Grace Whitlock", "Hugo Marchand", "Ines Carvalho", "Jonas Brandt", "Keiko Arai", "Liam Donnelly"),
    *("Marta Zielinska", "Nikhil Rao", "Olga Petrenko", "Pablo Serrano", "Quinn Abara", "Rosa Ibarra"),
    *("Sami Korhonen", "Tess van Dijk", "Umar Siddiq", "Vera Novak", "Wen Liang", "Ximena Rojas"),
    *("Yusuf Demir", "Zoe Kallis", "Arlo Finch", "Bea Santos", "Cal Mwangi", "Dara Levin"),
)
ZONES = ("Europe/London", "Europe/Berlin", "America/New_York")


@dataclass(frozen=True)
class People:
    lead: User
    coaches: list[User]
    members: list[Member]


def add_people(password_hash: str) -> People:
    def login(name: str, **roles: bool) -> User:
        email = f"{name.split()[0].lower()}@demo.example"
        return User.objects.create(name=name, email=email, password=password_hash, **roles)

    lead = login("Lena Hartmann", is_lead=True)
    coaches = [login("Maya Chen", is_coach=True), login("Tom Adeyemi", is_coach=True)]
    histories = made_up_days(len(NAMES), DAYS, timezone.localdate() - timedelta(1), seed=1, lifelike=True)
    members = []
    for number, (name, days) in enumerate(zip(NAMES, histories, strict=True)):
        coach, zone = coaches[number % 2], ZONES[number % 3]
        american = zone.startswith("America")
        member = Member.objects.create(
            handle=free_handle(name),
            name=name,
            user=login(name),
            coach=coach,
            timezone=zone,
            imperial=american,
            twelve_hour=american,
        )
        set_consent(member=member, coach=coach, kinds=USUAL, pooling=True, coach_may_upload=number % 4 < 2)
        import_days(member, days)
        members.append(member)
    # A history whose owner the lead has yet to invite.
    waiting = Member.objects.create(handle="p07", name="p07", owner_email="pat@demo.example")
    import_days(waiting, made_up_days(1, 10, timezone.localdate() - timedelta(1), seed=2)[0])
    home = members[0].timezone
    for zone, days_ago in ("Asia/Tokyo", 60), (home, 50):
        move_to_zone(member=members[0], zone=zone, since=timezone.localdate() - timedelta(days_ago))
    return People(lead, coaches, members)


def import_days(member: Member, days: dict[date, dict[str, float]]) -> None:
    """Nights as if from a ring, and the rest from a diary, so that there are two sources to look at."""
    for source, name, from_ring in (
        ("oura", "Made-up ring export", True),
        ("spreadsheet", "Made-up diary", False),
    ):
        records = []
        for day, values in days.items():
            part = {
                n: v for n, v in values.items() if (metric(n).kind in Kind.SLEEP | Kind.RECOVERY) == from_ring
            }
            if part:
                records.append(to_record(source, Daily(day, part)))
        store(begin_import(member=member, name=name, by=member.user), records)
