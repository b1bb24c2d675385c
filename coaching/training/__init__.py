"""Sessions, weekly totals and load, and the effort that a member gives a session."""
