"""Turns the files that Jitterbit exports into a project."""
