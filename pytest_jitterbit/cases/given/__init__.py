"""Sets up what a case is given, and finds what it was given in vain."""
