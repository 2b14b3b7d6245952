"""Keeps a target's or a user's text from acting as anything but text."""


def printable(text: str) -> str:
    """Control characters, line breaks and lone surrogates become visible escapes."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)
