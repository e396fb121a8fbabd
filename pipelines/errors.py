class KaimuError(Exception):
    """A failure that the user can act on. Commands print the message, with no traceback."""


class PageRefusedError(KaimuError):
    """One page is past a stated limit or is not a page. The rest of its batch goes on."""
