"""The characters that XML, and so Excel, GraphML and SVG, cannot hold."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str) -> str:
    """Put a space for each control character other than a tab or a line end."""
    return _CONTROL.sub(" ", text)
