"""Keep users' text from acting on the terminal."""

import re

# C0 and C1 controls, line separators, and the marks that reorder text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(value: object) -> str:
    r"""`value` as one line of text, with each control character spelled out, as in `\x1b`."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(value))
