from collections.abc import Iterator, Sequence
from datetime import UTC, timedelta

from devices.events import Workout
from devices.metrics import metric
from devices.reading.cells import Cells
from devices.reading.header import any_of, column_key, having
from devices.reading.source import Context
from devices.reading.table import Table
from devices.reading.workout_facts import amounts, by_workout

LANGUAGES = "English, German, French, Spanish, Portuguese, Italian and Dutch"
DATE = (
    *("Activity Date", "Aktivitätsdatum", "Date de l'activité", "Fecha de la actividad"),
    *("Data da atividade", "Data dell'attività", "Datum van activiteit"),
)
SPORT = (
    *("Activity Type", "Aktivitätsart", "Type d'activité", "Tipo de actividad"),
    *("Tipo de atividade", "Tipo attività", "Activiteitstype"),
)
ELAPSED = (
    *("Elapsed Time", "Verstrichene Zeit", "Temps écoulé", "Tiempo transcurrido"),
    *("Tempo decorrido", "Tempo complessivo", "Tempo trascorso", "Verstreken tijd"),
)
MOVING = (
    *("Moving Time", "Bewegungszeit", "Durée de déplacement", "Temps de déplacement", "Tiempo en movimiento"),
    *("Tempo de movimentação", "Tempo em movimento", "Tempo in movimento", "Beweegtijd"),
)
DISTANCE = ("Distance", "Distanz", "Distancia", "Distanza", "Afstand")
HEART_RATE = (
    *("Average Heart Rate", "Durchschnittliche Herzfrequenz", "Fréquence cardiaque moyenne"),
    *(
        "Ritmo cardiaco promedio",
        "Frequência cardíaca média",
        "Frequenza cardiaca media",
        "Gemiddelde hartslag",
    ),
)
LOAD = (
    *("Relative Effort", "Relative Leistung", "Effort relatif", "Esfuerzo relativo", "Esforço relativo"),
    "Sforzo relativo",
)
EFFORT = (
    *("Perceived Exertion", "Gefühlte Anstrengung", "Effort ressenti", "Esfuerzo percibido"),
    *("Esforço percebido", "Sforzo percepito", "Ervaren inspanning"),
)
HEADER = any_of(having(DATE, ELAPSED + MOVING), having("id", "date", "elapsed_time", "filename"))


def read_activities(table: Table, context: Context) -> Iterator[Workout]:
    starts = table.column(*DATE, "date").moments(UTC)  # UTC, though nothing says so
    sports = table.column(*SPORT, "type").texts
    spans = zip(table.column(*ELAPSED).minutes("s"), _moving_time(table).minutes("s"), strict=True)
    facts = by_workout(
        metres=_metres(table),
        heart_rate=amounts(table.column(*HEART_RATE)),
        load=amounts(table.column(*LOAD)),
        effort=amounts(table.column(*EFFORT)),
    )
    for index, (start, (elapsed, moving)) in enumerate(zip(starts, spans, strict=True)):
        minutes = moving or elapsed  # a workout indoors has no moving time
        if not start:
            continue
        if not minutes or not metric("exercise_minutes").allows(minutes):
            table.skip(index, "The workout has no length, or lasts more than a day")
            continue
        end = start + timedelta(minutes=max(minutes, elapsed or 0))
        yield Workout(
            start.astimezone(context.timezone),
            end.astimezone(context.timezone),
            minutes,
            sports[index],
            **facts[index],
        )


def _metres(table: Table) -> Sequence[float | None]:
    """Of the two columns of distance, the larger is in metres. The other is in the account's own unit."""
    found = [
        amounts(table.at(index)) for index, key in enumerate(table.keys) if key in map(column_key, DISTANCE)
    ]
    if len(found) != 2:
        return [None] * len(table)
    return max(found, key=lambda column: sum(filter(None, column)))


def _moving_time(table: Table) -> Cells:
    """Its translations change, but it always follows the second column of elapsed time."""
    elapsed = [index for index, key in enumerate(table.keys[:-1]) if key in map(column_key, ELAPSED)]
    return table.at(elapsed[1] + 1) if len(elapsed) == 2 and not table.has(*MOVING) else table.column(*MOVING)
