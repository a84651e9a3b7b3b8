"""What the tests of several folders share. Shared fixtures are in conftest.py."""
