"""The syntax of `[variable]` and `[variable{default}]` in a setting."""

import re

# A name holds a letter, so that "[1]" and "[::1]" stay as they are.
PLACEHOLDER = re.compile(r"\[((?=[^\[\]{}]*[^\W\d])[\w.%:~@#?$-]+)(?:\{([^{}]*)\})?\]")
# In a file name or a path, these win over variables.
KEYWORDS = ("date", "time", "unique", "sequence", "file", "ext")
