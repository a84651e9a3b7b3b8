"""Coverage, the run report and the check of an export, all made from the trace and the model."""
