"""Writes a regression suite for an export: sample data, cases that reach its branches, and what they did."""
