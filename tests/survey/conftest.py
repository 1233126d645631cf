import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def poll():
    """120 simulated people in groups a and b, with four five-point items."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 6, (120, 4)), columns=["q1", "q2", "q3", "q4"])
    return frame.assign(party=np.repeat(["a", "b"], 60))
