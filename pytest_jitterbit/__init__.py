"""Run Jitterbit integrations offline, inside pytest."""
