"""Runs each root operation on sample data, and looks for what is wrong in any project."""
