"""Keeps a test from passing without having judged anything."""
