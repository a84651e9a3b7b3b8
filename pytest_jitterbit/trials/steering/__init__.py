"""Learns from a run which data would take its scripts another way."""
