"""Each feature through each way in, at its usual size and at ten times that. Run one part as `speed.PART`."""
