"""A case file as text: how it is read, written and edited in place."""
