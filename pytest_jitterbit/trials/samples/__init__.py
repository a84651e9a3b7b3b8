"""Invents data that fits what a project reads."""
