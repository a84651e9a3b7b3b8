"""What a project refers to and uses, as far as that can be told without running it."""
