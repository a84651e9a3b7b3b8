"""Gives chains their turns, on greenlets, and keeps the user's Python on simulated time."""
