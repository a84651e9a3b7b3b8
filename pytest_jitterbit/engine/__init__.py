"""Runs operations: chains, their steps, mocks, and the functions that touch the platform."""
