"""Case files: tests written in YAML, run through the public API. `plugin/cases.py` collects them."""
