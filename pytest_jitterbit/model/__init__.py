"""What a project is, as data."""
