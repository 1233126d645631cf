"""Which way the items point, on which every signed number depends."""

from bayesnet.phrases import joined
from bayesnet.survey.sample import Sample


def keying(sample: Sample, most: int | None = 8) -> str:
    if not (names := sample.reversed_names):
        return "Items are keyed as in the data; none was reverse-scored."
    return f"{joined(names, most)} {'was' if len(names) == 1 else 'were'} reverse-scored."
