class FormatError(ValueError):
    """Bytes are not in the format, or a value does not fit it."""
