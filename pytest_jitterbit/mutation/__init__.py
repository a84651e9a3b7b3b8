"""Mutation testing: the edits that people make to a project, and what became of each under the tests."""
