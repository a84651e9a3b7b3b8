"""Decides whether a test has passed, by its markers and under other schedules."""
