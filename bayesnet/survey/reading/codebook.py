"""What a file says about its columns, carried in `DataFrame.attrs` through filtering."""

import json
import re
from dataclasses import dataclass, field

import pandas as pd

from bayesnet.messages import Message, Option


@dataclass
class Codebook:
    """
    Attributes
    ----------
    wording : column -> the question as asked
    codes : column -> value label -> the number that the file stores
    declared_ordinal : columns whose measurement level is ordinal
    asides : column -> why it is not an item unless asked for
    blanked : column -> how many answers the file itself declares missing
    notes : what was assumed in reading
    source : the file that was read, which no writer may replace
    simulated : whether the package invented the answers
    """

    wording: dict[str, str] = field(default_factory=dict)
    codes: dict[str, dict[str, float]] = field(default_factory=dict)
    declared_ordinal: list[str] = field(default_factory=list)
    asides: dict[str, str] = field(default_factory=dict)
    blanked: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    source: str | None = None
    simulated: bool = False

    def grid_question(self, name: str) -> str | None:
        """The question of which a column is one row, in a SurveyMonkey or Google Forms grid."""
        wording, part = self.wording.get(name, ""), re.sub(r"^Q\d+ ", "", name)
        endings = (x for x in (f" - {part}", f" [{part}]") if wording.endswith(x))
        return next((wording.removesuffix(x) for x in endings), None)

    def attach(self, frame: pd.DataFrame) -> pd.DataFrame:
        # As one string, because pandas deep-copies attrs in every operation.
        rest = {key: value for key, value in vars(self).items() if key != "wording"}
        rest["notes"] = [Message(note).parts for note in self.notes]
        frame.attrs = {"wording": self.wording, "bayesnet": json.dumps(rest, default=vars)}
        return frame

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Codebook":
        rest = json.loads(frame.attrs.get("bayesnet", "{}"))
        rest["notes"] = [
            Message(*(Option(**x) if isinstance(x, dict) else x for x in parts))
            for parts in rest.get("notes", ())
        ]
        return cls(wording=dict(frame.attrs.get("wording", {})), **rest)
