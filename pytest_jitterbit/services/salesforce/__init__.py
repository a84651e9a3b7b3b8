"""A Salesforce org in memory. Tests hold an `Org`, and operations call its `OrgApi`."""
