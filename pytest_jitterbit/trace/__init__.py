"""The record of what happened, and the results that tests read from it."""
