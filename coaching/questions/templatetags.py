from django import template

from coaching.questions.selectors import standing_of

register = template.Library()
register.simple_tag(standing_of, name="question_of")
