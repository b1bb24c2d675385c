from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from insights.catalogue.experiments import same_habit
from insights.methods.plan.gains import Gain, gain_of, together, worth
from insights.methods.plan.moves import Do, Move, move_for
from insights.methods.plan.night_work import night_work_move
from insights.methods.plan.situation import Advice, Situation

# Chosen by judgement.
MOST_STEPS = 4


@dataclass(frozen=True)
class Step:
    advice: Advice
    move: Move | None  # None for the coach's own words, which have no time
    gain: Gain | None
    worth: float

    @property
    def done(self) -> bool:
        return self.move is not None and self.move.do is Do.DONE


@dataclass(frozen=True)
class Plan:
    steps: list[Step]  # still to do, in order of time
    done: list[Step]
    gains: list[Gain]  # of both, by outcome


def make_plan(
    approved: Iterable[Advice], today: Situation, weights: Mapping[str, float], goals: Collection[str] = ()
) -> Plan:
    """`weights` are the member's priorities by outcome, 1 where not given. Ties go to the earlier advice.

    A step whose habit or outcome is one of the metrics in `goals` gets its place before any other.
    """

    def rank(step: Step) -> tuple[bool, float]:
        lever = step.advice.lever
        return step.advice.outcome not in goals and not (lever and lever.habit in goals), -step.worth

    possible = filter(None, (_step(advice, today, weights) for advice in approved))
    # Levers on one habit say much the same, so only one of them counts.
    by_habit: dict[object, Step] = {}
    for step in sorted(possible, key=lambda step: (not step.move, rank(step))):
        topic = step.advice.topic
        by_habit.setdefault(same_habit(topic) if topic else step.advice.id, step)
    best = sorted(by_habit.values(), key=rank)
    done, steps = [step for step in best if step.done], [step for step in best if not step.done][:MOST_STEPS]
    gains = together(step.gain for step in done + steps if step.gain)
    return Plan(sorted(steps, key=lambda step: step.move.at if step.move else today.bed), done, gains)


def _step(advice: Advice, today: Situation, weights: Mapping[str, float]) -> Step | None:
    if advice.night_work:
        timed = night_work_move(advice.night_work, today)
        return Step(advice, timed, None, worth(advice, None, 0, weights)) if timed else None
    if not advice.lever:
        return Step(advice, None, None, worth(advice, None, 0, weights)) if today.now < today.bed else None
    if not (move := move_for(advice.lever, advice.target, today)):
        return None
    gain = gain_of(advice, advice.lever, move.level, today.days)
    step = Step(advice, move, gain, worth(advice, gain, move.level, weights))
    return step if step.worth > 0 and (not gain or gain.size > 0) else None
