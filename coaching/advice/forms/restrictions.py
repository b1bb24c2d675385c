from typing import Any

from django import forms

from accounts.kinds import Kind
from accounts.models import Member
from insights.catalogue.topics import TOPICS, topic_of


class RestrictionForm(forms.Form):
    topic = forms.ChoiceField(label="Never advise on")
    reason = forms.CharField(label="Why (optional)", required=False, max_length=200)

    def __init__(self, member: Member, data: Any = None) -> None:
        super().__init__(data, auto_id="restriction-%s")
        tags = member.tag_levers.values_list("tag", flat=True) if Kind.HABITS in member.analysed_kinds else ()
        topics = (*TOPICS.values(), *map(topic_of, tags))
        labels = {topic.key: member.tag_spellings.get(topic.key, topic.label) for topic in topics}
        self.fields["topic"].choices = [("", "Choose…"), *labels.items()]  # type: ignore[attr-defined]
