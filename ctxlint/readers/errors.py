"""Why a file could not be read."""


class ReadError(Exception):
    """The file is a recording, or may be, and cannot be read. The message gives the place and the cause."""


class NotATranscript(ReadError):
    """The file is something else. Folders and the pre-commit hook pass over it."""
