"""The small languages that scripts write in strings: patterns, date formats and zones."""
