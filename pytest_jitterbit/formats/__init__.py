"""The one reader of each format that users' data comes in.

Malformed data is an `OperationError`, as on the platform. Data that is only past a limit of ours, or of a
library's, stops the test.
"""
