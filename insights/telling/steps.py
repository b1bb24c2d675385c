"""An insight's step, sized to the gap and fitted to the member. It fills `{step}` in a family's action."""

from devices.metrics import NIGHT_SHIFT
from devices.units import Units, duration_text
from insights.catalogue import outcomes
from insights.catalogue.contexts import DAY_NAMES
from insights.catalogue.gaps import FAR_TOO_SHORT, Gap
from insights.catalogue.measurements import STEP_WHEN_LYING_AWAKE
from insights.catalogue.targets import for_a_doctor
from insights.catalogue.worth import MUCH_WEIGHT
from insights.facts import InsightFacts, RuleFacts

FAR_TOO_LATE = 90  # minutes past the target: more than one step
MOST_NIGHTS, SELDOM = 4, 0.2  # of a week; of hard days
_DROWSY = "Never drive when drowsy, and see a doctor if you cannot sleep longer even with the time for it"
_NO_LONGER_IN_BED = "You are often awake in bed, so more time there is unlikely to help."
WITH_A_DOCTOR = (
    "At your level of drinking, cut down gradually and with a doctor's help: "
    "stopping suddenly can be dangerous."
)


def fitted_step(facts: InsightFacts, gap: Gap, units: Units) -> str:
    entry, lately = gap.entry, facts["kind"] == "period"
    match entry.name:
        case "steps":
            now = f". Going by the latest weeks, you now start from about {round(gap.usual, -2):,.0f}"
            return _walk(facts, gap) + (now if gap.moved else "")
        case "exercise_minutes" if lately:
            return "bring back two 15-minute sessions a week of the exercise that you used to do"
        case "sleep_minutes" | "in_bed_minutes":
            return _more_sleep(facts, gap)
        case "bedtime":
            nearer = units.amount(entry.name, _to_quarter(gap.usual - min(gap.size / 2, 45)))
            then = (
                "If that suits you, move it by half an hour each week, towards your old time"
                if lately
                else "Keep your latest nights for the occasions that are worth it"
            )
            return f"try being in bed by {nearer}, a little earlier than now. {then}"
        case "wake_time" if gap.usual > gap.other:
            nearer = units.amount(entry.name, _to_quarter(gap.usual - min(gap.size / 2, 45)))
            return f"try being up by {nearer} and getting some daylight, as long as you have had a full night"
        case "energy" | "readiness" if lately:
            return "take two or three easier days, and tell your coach what has changed in training or life"
        case "energy" | "readiness" if facts["marked_by"] == outcomes.ASLEEP:
            return (
                "lighten the day's hardest task or session, and note for your coach what cut the night short"
            )
        case "energy" | "readiness" if facts["kind"] == "weekday" and gap.singled_out:
            return "plan a lighter day, and look with your coach at what the day before takes out of you"
        case "weight_kg":
            return _weight(gap)
    return entry.step


def cautious_action(facts: InsightFacts, gap: Gap) -> str:
    """For a member whom the usual step could harm. It takes the place of a lead's own action too."""
    if for_a_doctor(gap.entry.name, gap.overall):
        return WITH_A_DOCTOR
    if facts.get("works_shifts"):
        return (
            "Your records suggest shifts or travel. Go through the coming week with your coach, and "
            "set aside a block for sleep in each day, somewhere dark and quiet."
        )
    if not facts.get("lies_awake"):
        return ""
    if facts.get("by_intake") and facts["marked_by"] == NIGHT_SHIFT and gap.entry.topic != "timing":
        return "After night shifts, make the room dark and quiet for your sleep, and silence your phone."
    if facts.get("by_intake"):  # which may mean lying awake or shifts, so it claims neither
        return (
            "From what you have told us, more time in bed may not suit you. Go through the coming week with "
            "your coach, and keep the last half hour before sleep quiet and dim."
        )
    if gap.entry.topic == "timing":
        return (
            "Get up within an hour of the same time each day, and get some daylight soon after. "
            "Go to bed only once you feel sleepy."
        )
    doctor = " If this goes on, or you are sleepy by day, see a doctor." if gap.shortfall >= 60 else ""
    return f"{_NO_LONGER_IN_BED} {STEP_WHEN_LYING_AWAKE}{doctor}"


def fitted_rule_action(facts: RuleFacts) -> str:
    """Where the member's own figures call for another action than the lever's. It may hold {target}."""
    fit = {"sleep": _longer_nights, "bedtime": _earlier_nights, "training_load": _easy_days}.get(
        facts["lever"]
    )
    action = fit(facts) if fit else ""
    if action and facts["lever"] == "sleep" and facts["target"] < outcomes.GOOD[outcomes.ASLEEP]:
        return f"{action} That is a first step: adults are advised seven hours or more."
    return action


def _earlier_nights(facts: RuleFacts) -> str:
    if facts.get("particulars", {}).get("late_nights", {}).get("made_up"):
        return (
            "On work nights, start winding down in time to be in bed by {target}, as on your earlier nights."
        )
    if facts["outcome"] in (outcomes.ENERGY, outcomes.READINESS):
        return "Before the days that ask most of you, keep the evening free and be in bed by {target}."
    if facts["more"]["mean"] - facts["target"] >= FAR_TOO_LATE:
        return (
            "Start with your late nights: bring those half an hour earlier each week, "
            "until you are in bed by {target} on most nights."
        )
    return ""


def _longer_nights(facts: RuleFacts) -> str:
    extra = facts.get("particulars", {})
    if days := extra.get("shortest_on"):
        named = " and ".join(DAY_NAMES[day].title() for day in days)
        return (
            f"Your {named} nights are the shortest. Start there: see what keeps you up or gets you up early, "
            "and leave room for {target} of sleep."
        )
    if (short := extra.get("short_nights", 0)) >= MOST_NIGHTS:
        return (
            "Most of your nights are short. Add a little each week, at whichever end of the night you can, "
            "until there is room for {target} of sleep."
        )
    if short:
        often = "1 night a week is" if short == 1 else f"{short} nights a week are"
        return (
            f"About {often} under seven hours. Start there: note what cuts such a night short, and plan "
            "around it. On the others, keep room for {target} of sleep."
        )
    if facts["less"]["mean"] < outcomes.GOOD[outcomes.ASLEEP]:
        return ""
    if facts["outcome"] in (outcomes.MOOD, outcomes.STRESS):
        return "Your nights are seldom short. In a demanding week, make room for {target} of sleep."
    return "Your nights are seldom short. Plan one of {target} before the days that matter most."


def _easy_days(facts: RuleFacts) -> str:
    extra, keep = facts.get("particulars", {}), "Keep your hard days: they are what makes you fitter."
    lingers = extra.get("lasts", 1) > 1
    event = "Make the day before an event or a key session an easy one, well under {target}."
    if lingers:
        event = "Stay well under {target} on the day before a key session, and for two days before an event."
    if facts["outcome"] == outcomes.READINESS:
        return f"{event} Keep your hard days, and put them earlier in the week."
    if (day := extra.get("in_a_row_on")) is not None:
        first, second = (DAY_NAMES[each % 7].title() for each in (day, day + 1))
        return (
            f"You often go over {{target}} on both {first} and {second}. See whether one of those sessions "
            f"can move, so that an easy day follows each. {keep}"
        )
    if extra.get("in_a_row", 1) < SELDOM:
        return f"You seldom have two hard days in a row. {event} {keep}"
    if lingers:
        return (
            f"After a day of over {{target}}, go easy the next day, and judge the one after by how you feel. "
            f"Before an event, leave two easy days. {keep}"
        )
    return ""


def _walk(facts: InsightFacts, gap: Gap) -> str:
    if facts["kind"] == "period":
        return f"think back to where those steps came from, and bring back {gap.walk} minutes of it a day"
    if facts["context_a"] == "weekend" and not gap.singled_out:
        return f"build {gap.walk} minutes of walking into something fixed, such as a journey or a lunch break"
    return f"add a {gap.walk}-minute walk at a time that you can keep, such as after lunch"


def _more_sleep(facts: InsightFacts, gap: Gap) -> str:
    short = gap.shortfall if gap.shortfall >= 15 else min(gap.size, 30)
    if facts["context_a"] in ("weekend", "friday", "saturday") and gap.singled_out:
        return "keep the next morning free when you can, and head for bed earlier when you cannot"
    if short >= FAR_TOO_SHORT:
        return (
            "work out with your coach what is cutting your nights short, and make room for an hour more, at "
            f"whichever end of the night you can. {_DROWSY}"
        )
    if facts["kind"] == "period" and gap.size >= FAR_TOO_SHORT:
        return (
            "go through with your coach what has changed, and win back half an hour a night to begin with, "
            "at the end of the night where you lost it"
        )
    if facts["context_a"] == "weekend":
        earlier = duration_text(min(_to_quarter(short), 45))
        return f"get to bed {earlier} earlier, so that there is less to catch up on at the weekend"
    if short > 35:
        return (
            "bring your bedtime 30 min earlier and leave your alarm as it is. "
            f"Once that is easy, find the other {duration_text(5 * round((short - 30) / 5))}"
        )
    earlier = duration_text(5 * round(short / 5))
    return f"set a reminder to start winding down {earlier} earlier, and go to bed once you feel sleepy"


def _weight(gap: Gap) -> str:
    """With no figure, since a member who hides their weight is still shown the step."""
    if gap.size / gap.other >= MUCH_WEIGHT:
        return (
            "that is a large change for your weight. If you did not intend it, see a doctor. "
            "If you did, go over the pace and how you feel with your coach"
        )
    return gap.entry.step


def _to_quarter(minutes: float) -> int:
    return 15 * round(minutes / 15)
