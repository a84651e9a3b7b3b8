"""Searches the schedules that the platform allows: placements, orders and faults."""
