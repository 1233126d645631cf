import numpy as np
import pytest

from benchmarks.calibration.__main__ import main
from benchmarks.calibration.tables import rate_and_error, render


def test_an_interrupted_run_resumes_to_the_same_tables(tmp_path, capsys):
    command = ["--cells", "levels/*", "--scale", "0.006", "--n-jobs", "1", "--out", str(tmp_path)]
    main(command)
    whole = capsys.readouterr().out
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-40])
    main(command)
    assert capsys.readouterr().out.splitlines()[:-1] == whole.splitlines()[:-1]
    assert "| 12-shift | aligned | 3 |" in whole and len(file.read_text().splitlines()) == 3


def test_edges_of_one_data_set_are_not_counted_as_independent():
    rate, error = rate_and_error([(10, 10)] * 20 + [(0, 10)] * 80)
    assert (rate, error) == pytest.approx((0.2, np.sqrt(0.2 * 0.8 / 99)))


def test_only_a_missed_target_is_marked():
    counts = [{"structure": (i < 20, 1), "global strength": (i < 6, 1)} for i in range(100)]
    lines = [
        {"cell": "levels/12-shift/same", "engines": {"plain": own}, "seconds": 1} for own in counts
    ]
    assert "| **20.0 ± 4.0** | 6.0 ± 2.4 |" in render(lines)
