"""The errors that users can act on. The command line prints them as one line."""


class DefxError(ValueError):
    """Bad input or a wrong set-up. The message names the file or the setting, and the cause."""
