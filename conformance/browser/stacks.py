"""Gives Firefox's stacks the form of Chromium's."""

import re

FIREFOX_CALL = re.compile(r"^(?:[\w ]+\*)?([^@\s]*)@(\S.*:\d+:\d+)$", re.M)


def in_one_form(stack: str) -> str:
    return FIREFOX_CALL.sub(
        lambda call: f"    at {call[1]} ({call[2]})" if call[1] else f"    at {call[2]}", stack
    )
