"""Systems that only a mock can stand in for."""
