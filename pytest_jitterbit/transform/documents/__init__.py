"""Reads a transformation's source, and writes its target, in each format."""
