"""What Integration Studio's screens call the settings of files, by the keys that Design Studio stores."""

from ...exports.integration_studio.forms import NO_EFFECT

FOLDER = "Path, Directory, Folder, Directory Path, Folder Path, Base Path, Base Directory, Root Directory"
_LOGIN = "Username, User, Login, Password, Port, Use Default Port"

FTP = {
    "locator": "Host, Host Name, Server",
    NO_EFFECT: (
        f"{_LOGIN}, Security Options, SSL Options, Authentication Mode, NTLM domain, Passive Mode, "
        "Transfer Timeout, Private Key, Passphrase"
    ),
}
FILE_SHARE = {
    "locator": (
        "Host, Host Name, Server, Server Name, Server and Path, Server and Folder, Location, File Share, "
        "File Share Location, Network Path, UNC Path"
    ),
    "path": f"{FOLDER}, Share, Share Name, Share Path",
    NO_EFFECT: f"{_LOGIN}, Domain, SMB Version",
}

_BOTH = {
    "character_encoding": "Character Encoding, Encoding",
    "use_success_folder": "Use Success Folder",
    "success_folder": "Success Folder in Absolute Path, Success Folder",
    "use_error_folder": "Use Error Folder",
    "error_folder": "Error Folder in Absolute Path, Error Folder",
    "transfer_type": "Transfer Type",
}
# These are details of compression, whose switch stops the run.
_ARCHIVE = "Format, Mode, Password, Encryption Mode, File Names in Archive"
READ = {
    **_BOTH,
    "file_name": "Get Files, Filename, File Filter",
    "delete_file": "Delete File",
    "renamefileto": "Rename File, Rename File To",
    "case_insensitive_file_filter": "Ignore Case",
    "regular_expression_file_filter": "Use Regular Expression",
    "use_trigger_file": "Use Trigger, Use Trigger File",
    "trigger_filename": "Absolute File Path, Trigger File",
    "ignore_first": "First, Ignore First, Ignore First Lines",
    "ignore_last": "Last, Ignore Last, Ignore Last Lines",
    "source_data": "The Source Data Is Compressed",
    NO_EFFECT: f"{_ARCHIVE}, Use NLST",
}
WRITE = {
    **_BOTH,
    "file_name": "Filename",
    "append_file": "Append to File",
    "skip_empty_files": "Do Not Create Empty Files",
    "file_share_create_directories": "Auto Create Directories",
    "writeheaders": "Write Headers",
    "endoflinetype": "End of Line Type",
    "target_data": "Compress Target Files",
    # Use FTP Rename hides a file until it is whole, and a simulated file is never seen half written.
    NO_EFFECT: f"{_ARCHIVE}, Use FTP Rename",
}
