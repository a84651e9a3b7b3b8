"""The options that do something other than run the tests once."""
