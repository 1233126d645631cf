import os
from pathlib import Path

import pytest

# Real surveys (data/) and R's results on them (reference/) are not ours to redistribute.
OUTSIDE = Path(os.environ.get("BAYESNET_TEST_FILES", Path(__file__).parents[2] / "shared"))
os.environ["COLUMNS"] = "100"  # Printed answers fit the terminal, and tests must not depend on it.


@pytest.fixture(scope="session")
def outside_file():
    """Look up a file such as "data/bfi.csv", and skip the test when it is absent."""

    def find(name):
        if not (OUTSIDE / name).exists():
            pytest.skip(f"{name} is not available")
        return OUTSIDE / name

    return find
