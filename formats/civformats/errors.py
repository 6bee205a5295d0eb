from civtools.common.errors import CivError, Code


class FormatError(CivError):
    """Bytes are not in the format, or a value does not fit it."""

    code: Code = "bad-format"
