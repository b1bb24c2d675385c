"""Made-up exports of any length, in each vendor's layout. Every day of one is alike but for a few numbers."""

from benchmarks.made_exports import apps, phones, tables, watches

LAYOUTS = phones.LAYOUTS | watches.LAYOUTS | tables.LAYOUTS | apps.LAYOUTS
