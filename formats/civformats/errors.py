"""The error that this package raises."""


class FormatError(ValueError):
    """The data is not in the expected format, or a value does not fit its field."""
