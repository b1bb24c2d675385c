"""What a member's activity2vec days say: the kinds of day that they have, and when their routine changes.

Cairn's own method: see docs/methods.md. Takes steps for each minute. Shifts are in minutes, and spans in
days.
"""
