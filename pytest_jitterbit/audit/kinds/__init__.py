"""One module for each thing that the audit looks for."""
