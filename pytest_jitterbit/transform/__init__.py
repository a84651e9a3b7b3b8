"""Transformations: a reader makes a tree, the mapper builds the target from it, and a writer saves that."""
