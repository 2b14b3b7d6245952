"""Keeps a target's or a user's text from acting as anything but text."""

import re
from unicodedata import category

# CI runners obey a line that starts with "::", and "##[" or "##vso[" anywhere.
_RUNNER_COMMAND = re.compile(r"^(\s*):(?=:)|#(?=#\w{0,8}\[)")


def visible(text: str) -> str:
    """Control characters, line breaks and lone surrogates become escapes that can be read."""
    return "".join(each if _is_text(each) else each.encode("unicode_escape").decode() for each in text)


def _is_text(character: str) -> bool:
    """Persian and emoji need the two joiners."""
    return character.isprintable() or category(character) == "Zs" or character in "\u200c\u200d"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """For a line of a terminal, or of a CI job's log."""
    return _RUNNER_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", visible(text))
