import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from cairn.ops.turns import TakingTurns

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cairn.settings")
application = TakingTurns(get_wsgi_application())
reverse("home")  # loads every view now, so that no visitor waits for it
gc.freeze()  # or a full collection would walk all that was imported, in the middle of someone's request
