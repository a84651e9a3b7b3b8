"""Runs a project on invented inputs, and searches for those that serve an objective."""
