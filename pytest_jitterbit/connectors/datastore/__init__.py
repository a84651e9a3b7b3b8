"""Cloud Datastore."""
