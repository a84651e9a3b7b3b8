"""The kinds of hazard of a transformation. Markers need them before the code that raises them is imported."""

from ..trace.hazards import hazard_kind

CHUNK_VARIABLES = hazard_kind("chunk-variables", possible_once="a transformation was chunked")
MERGED_RECORDS = hazard_kind("merged-records", possible_once="flat rows were normalized into a tree")
DIFF_AGENT = hazard_kind("diff-agent", possible_once="InitializeDiff was called")
DIFF_INCOMPLETE = hazard_kind("diff-incomplete", possible_once="InitializeDiff was called")
