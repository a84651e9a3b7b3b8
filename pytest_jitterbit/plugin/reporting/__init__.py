"""Gathers coverage and timelines, and publishes them when the run ends."""
