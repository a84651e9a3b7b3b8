"""Variable endpoints."""
