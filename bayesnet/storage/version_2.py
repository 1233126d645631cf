"""Records of format 2 as today's results. Those of format 1 pass through here too."""

from typing import Any

from bayesnet.storage import layout


def build(tag: str, fields: dict[str, Any]) -> Any:
    """Records inside `fields` are finished. A field whose default is right needs no line here."""
    return layout.build(tag, fields)
