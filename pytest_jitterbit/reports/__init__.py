"""Coverage, the run report and a project's description, all made from the trace and the model."""
