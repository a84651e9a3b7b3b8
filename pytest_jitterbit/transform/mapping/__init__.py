"""Builds the target's tree from the source's, by running the mappings."""
