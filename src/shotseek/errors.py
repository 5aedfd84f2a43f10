"""Every error that shotseek raises on purpose. Each message names a cause and a way out."""


class ShotseekError(Exception):
    """The job could not be done."""


class UsageError(ShotseekError, ValueError):
    """The call itself is wrong: an argument is missing, malformed or out of range."""


class NotFound(ShotseekError):
    """An id names nothing, or nothing any more."""


class ModelMissing(ShotseekError):
    """The encoder's weights cannot be had."""


class LibraryBusy(ShotseekError):
    """Another job is changing the library."""


class Unsupported(ShotseekError):
    """A file holds no picture that can be decoded, by its nature."""


class Damaged(ShotseekError):
    """A file should hold pictures, but none decodes."""


class Unreadable(ShotseekError):
    """A file could not be read this time, and may be fine on another try."""


def cannot_read(path: object, error: OSError) -> Unreadable:
    return Unreadable(f"{path}: cannot be read ({error.strerror}). Check the path and its drive.")
