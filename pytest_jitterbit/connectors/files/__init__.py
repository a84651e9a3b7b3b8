"""Temporary Storage, Local Storage, FTP and file shares."""

from ...engine.api import Connector
from .model import FileActivity


class FileStorage(Connector):
    components = (FileActivity,)
