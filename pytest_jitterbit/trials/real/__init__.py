"""The user's own files, which take the place of invented data."""
