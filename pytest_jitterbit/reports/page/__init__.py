"""The run report: one HTML page of timelines, chains and covered lines."""
