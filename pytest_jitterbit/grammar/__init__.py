"""What the keys of a case file are described with. It is imported only when such a file is read."""
