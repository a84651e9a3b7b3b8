"""Temporary Storage, Local Storage, FTP and file shares."""

from .reading import delete, find, load, read
from .searching import Search, describe_miss, search
from .writing import Destination, destination, save, write

__all__ = [
    "Destination",
    "Search",
    "delete",
    "describe_miss",
    "destination",
    "find",
    "load",
    "read",
    "save",
    "search",
    "write",
]
