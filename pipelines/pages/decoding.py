"""Turns a fetched body or a user's file into text as a browser does."""

from w3lib.encoding import html_to_unicode

CUT_TAG = b"<meta"


def decode_body(content_type: str | None, body: bytes) -> tuple[str, str]:
    """The encoding and the text."""
    # frostwork 0.2.2, under w3lib, panics on a body that ends so, and `except Exception` misses a panic.
    is_cut = body[-len(CUT_TAG) :].lower() == CUT_TAG
    return html_to_unicode(content_type, body[:-1] if is_cut else body)
