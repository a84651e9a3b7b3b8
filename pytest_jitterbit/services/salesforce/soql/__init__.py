"""SOQL, from text to a tree. Nothing here needs an org."""
