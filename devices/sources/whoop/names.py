"""WHOOP's column names, each in the order of LANGUAGES, and short tags for its journal's questions."""

from devices.reading.header import column_key

LANGUAGES = "English, German, French, Spanish, Portuguese and Italian"


def _names(text: str) -> list[str]:
    return text.split(" | ")


CYCLE_START = _names(
    "Cycle start time | Startzeit des Zyklus | Heure de début du cycle | Hora de inicio del ciclo | "
    "Hora de início do ciclo | Ora di inizio ciclo"
)
ZONE = _names(
    "Cycle timezone | Zeitzone des Zyklus | Fuseau horaire du cycle | Zona horaria del ciclo | "
    "Fuso horário do ciclo | Fuso orario ciclo"
)
ONSET = _names(
    "Sleep onset | Beginn des Schlafs | Premiers signes de sommeil | Inicio del sueño | Início do sono | "
    "Inizio del sonno"
)
WAKE = _names(
    "Wake onset | Beginn des Aufwachens | Premiers signes de réveil | Inicio de la vigilia | "
    "Início da vigília | Inizio del risveglio"
)
NIGHT = {
    "sleep_minutes": _names(
        "Asleep duration (min) | Schlafdauer (Min.) | Durée du sommeil (min) | Duración del sueño (min) | "
        "Duração do sono (min) | Durata del sonno (min)"
    ),
    "in_bed_minutes": _names(
        "In bed duration (min) | Dauer im Bett (Min.) | Temps passé au lit (min) | Tiempo en la cama (min) | "
        "Duração na cama (min) | Tempo a letto (min)"
    ),
    "deep_minutes": _names(
        "Deep (SWS) duration (min) | Dauer des Tiefschlafs (Min.) | Durée du sommeil profond (min) | "
        "Duración de sueño profundo (SWS) (min) | Duração profundo (Sono) (min) | Durata profondo (SWS) (min)"
    ),
    "rem_minutes": _names(
        "REM duration (min) | Dauer des REM-Schlafs (Min.) | Durée du sommeil paradoxal (min) | "
        "Duración de sueño REM (min) | Duração REM (min) | Durata REM (min)"
    ),
    "awake_minutes": _names(
        "Awake duration (min) | Dauer des Aufwachens (Min.) | Temps d'éveil (min) | "
        "Tempo despierto/a (min) | Duração de vigília (min) | Durata del risveglio (min)"
    ),
    "sleep_efficiency_pct": _names(
        "Sleep efficiency % | Schlafeffizienz % | Efficacité du sommeil % | Eficiencia del sueño % | "
        "Eficácia do sono % | Efficienza del sonno %"
    ),
    "resting_hr": _names(
        "Resting heart rate (bpm) | Ruheherzfrequenz (Schläge pro Minute) | "
        "Fréquence cardiaque au repos (bpm) | Frecuencia cardíaca en reposo (lpm) | "
        "Frequência cardíaca em repouso (bpm) | Frequenza cardiaca a riposo (bpm)"
    ),
    "hrv_ms": _names(
        "Heart rate variability (ms) | Herzfrequenzvariabilität (ms) | "
        "Variabilité de la fréquence cardiaque (ms) | Variabilidad de la frecuencia cardíaca (ms) | "
        "Variabilidade da frequência cardíaca (ms) | Variabilità della frequenza cardiaca (ms)"
    ),
}
WORKOUT_START = _names(
    "Workout start time | Startzeit des Trainings | Heure de début de l'entraînement | "
    "Hora de inicio del entrenamiento | Hora de início do treino | Ora di inizio allenamento"
)
WORKOUT_END = _names(
    "Workout end time | Endzeit des Trainings | Heure de fin de l'entraînement | "
    "Hora de finalización del entrenamiento | Hora de fim do treino | Ora di fine allenamento"
)
DURATION = _names(
    "Duration (min) | Dauer (Min.) | Durée (min) | Duración (min) | Duração (min) | Durata (min)"
)
SPORT = _names(
    "Activity name | Name der Aktivität | Nom de l'activité | Nombre de la actividad | Nome da atividade | "
    "Nome attività"
)
METRES = _names("Distance (meters) | Distanz (Meter) | Distance (mètres) | Distancia (metros)")
HEART_RATE = _names("Average HR (bpm) | Durchschnittliche HF (Schläge pro Minute) | FC moyenne (bpm)")
STRAIN = _names("Activity Strain | Aktivitätsbelastung")
# The journal's French and Spanish names are not known, so there its columns are taken by their places.
QUESTION = _names("Question text | Fragetext | Texto de pergunta | Testo domanda")
ANSWER = _names("Answered yes | Beantwortet mit Ja | Respondeu sim | Risposta affermativa")

_QUESTIONS = {
    "alcohol": (
        "Have any alcoholic drinks | Had any alcoholic drinks | Consumed alcohol | Alkohol getrunken | "
        "Alkohol konsumiert | Alcoholic drinks"
    ),
    "caffeine": "Have any caffeine | Consumed caffeine | Koffein konsumiert",
    "late_meal": "Eat any food close to bedtime | Ate food close to bedtime | Did you eat close to bedtime",
    "screen_in_bed": "Viewed a screen device in bed | View a screened device in bed",
    "read_in_bed": "Read (non-screened device) while in bed",
    "morning_sunlight": "See direct sunlight upon waking up | Saw direct sunlight upon waking up",
    "hydrated": "Hydrated sufficiently",
    "protein": "Consumed protein",
    "breathwork": "Use breathwork",
    "stretching": "Spend time stretching",
    "shared_bed": "Share your bed | Shared your bed",
    "sick": "Feeling sick or ill",
    "injury": "Have an injury or wound",
    "sleep_medication": "Take prescription sleep medication",
}
_TAGS = {column_key(words): tag for tag, wordings in _QUESTIONS.items() for words in _names(wordings)}


def tag_words(question: str) -> str:
    """Only whole questions are matched: 'Had alcohol before noon?' is another habit than alcohol."""
    return _TAGS.get(column_key(question), question)
