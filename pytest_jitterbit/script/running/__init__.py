"""What compiled scripts call as they run, and the limits on it."""
