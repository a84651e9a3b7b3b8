"""Tells two exports apart by what they do on the same inputs."""
