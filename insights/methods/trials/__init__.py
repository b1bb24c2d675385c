"""Whether a change of habit worked. Nights are in date order, with NaN for unknown and better as positive.

Cairn's own methods: see docs/experiments.md. Nights and effects are in the outcome's stored unit, and spans
in days.
"""
