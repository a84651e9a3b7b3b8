"""Decides what is a credential, and keeps it out of every output."""
