"""Runs operations: the scheduler, the chain runner, steps and the functions that touch the platform."""
