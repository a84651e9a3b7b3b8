"""Design Studio projects: an index, and an XML file for each entity."""
