"""What an organization provides: a clock, agents and their disks, the cache and the datastore."""
