import pytest_jitterbit.plugin.cases  # noqa: F401  (an inner run unloads what it imports)
