from datetime import timedelta

from django.utils import timezone

from cairn.demo.people import People
from coaching.messages.models import Message, ReplyHours
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import read_messages, send_message
from coaching.notices.models import Delivery

MEMBER, COACH = True, False
# For each of the first members: how many hours ago, who wrote, and what.
CONVERSATIONS = (
    (
        (120, COACH, "Welcome! Is there anything that you would like to start with?"),
        (116, MEMBER, "Mostly I would like to stop waking up tired. Weekends are the worst."),
        (98, COACH, "That is a good place to begin. Carry on as usual, and I'll look at your nights."),
        (27, MEMBER, "I'm travelling for work next week. Should I keep logging?"),
        (22, COACH, "Yes please, whatever you can manage. A missed day does no harm."),
    ),
    ((5, MEMBER, "My ring was on the charger all of last night. Does that spoil anything?"),),
    (
        (75, COACH, "How have the first few days gone?"),
        (30, MEMBER, "Better than I expected on weekdays. I have a wedding on Saturday, though. Any tips?"),
    ),
    ((50, COACH, "Would Thursday suit you for a short call?"),),
    ((3, MEMBER, "Could we move our call to Friday morning?"),),
)


def add_messages(people: People) -> None:
    for coach in people.coaches:
        ReplyHours.objects.create(coach=coach, text="Weekdays, 9:00 to 17:00 London time")
    for member, lines in zip(people.members, CONVERSATIONS, strict=False):
        for hours, from_member, text in lines:
            side = Side(member, None if from_member else member.coach)
            read_messages(side=side)
            message = send_message(side=side, text=text)
            Message.objects.filter(pk=message.pk).update(sent_at=timezone.now() - timedelta(hours=hours))
    Delivery.objects.update(state=Delivery.State.DROPPED)  # the addresses are made up
