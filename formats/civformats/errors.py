class CivError(Exception):
    """Something could not be done. The message is written for the user."""


class FormatError(CivError):
    """Bytes are not in the format, or a value does not fit it."""
