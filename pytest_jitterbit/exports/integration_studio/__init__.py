"""Integration Studio exports: one JSON object with a flat list of components.

Some components' stored forms aren't known, and none is guessed. docs/guide/exports.md lists them.
"""
