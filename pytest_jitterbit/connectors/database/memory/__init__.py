"""The database of a case file. It gives the answer that SQL Server, Oracle and PostgreSQL agree on, or stops.

A statement is read into `nodes`, and worked out three times, by the rules of each of the `dialects`. Only
what is known to be safe is read at all: an embedded engine would answer everything, in a dialect of its own.
"""
