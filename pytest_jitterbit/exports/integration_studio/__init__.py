"""Integration Studio exports: one JSON object with a flat list of components.

No stored name is guessed. Forms are read by the labels that they carry, and tools by their structure.
"""
