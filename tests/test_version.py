import re
from pathlib import Path

import bayesnet as bn

ROOT = Path(__file__).parents[1]


def test_the_changelog_and_the_citation_name_this_version():
    changelog, citation = (
        (ROOT / name).read_text("utf-8") for name in ("CHANGELOG.md", "CITATION.cff")
    )
    assert re.findall(r"^## (.*)", changelog, re.MULTILINE)[0] == bn.__version__
    assert re.findall(r"^version: (.*)", citation, re.MULTILINE) == [bn.__version__]
