"""The trend of a member's weight, and their choice not to see it."""
