import dataclasses
from dataclasses import replace

import h5netcdf
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from bayesnet.errors import InputError
from bayesnet.storage import layout, load, save
from bayesnet.survey.sample import Note
from tests.made_records import AWKWARD_GROUPS, AWKWARD_ITEMS, made_checks, made_comparison


def assert_same(got, expected):
    if dataclasses.is_dataclass(expected):
        for field in dataclasses.fields(expected):
            assert_same(getattr(got, field.name), getattr(expected, field.name))
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(got, expected, check_exact=True)
    elif isinstance(expected, xr.DataTree):
        xr.testing.assert_identical(got, expected)
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(got, expected, strict=True)
    elif isinstance(expected, dict):
        assert_same(list(got.items()), list(expected.items()))
    elif isinstance(expected, list | tuple):
        assert type(got) is type(expected)
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    else:
        assert got == expected and isinstance(expected, type(got))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    comparison = made_comparison((*AWKWARD_ITEMS, "", "NA", "007"), AWKWARD_GROUPS, seed=2**100)
    rows = len(comparison.sample.group)
    sample = replace(
        comparison.sample,
        weights=np.linspace(0.5, 1.5, rows),
        person=np.arange(rows) % 30,
        covariates=np.ones((rows, 1)),
        covariate_names=("âge",),
        clustered=True,
        notes=(Note("read", "A null \0 and a\nnew line."),),
    )
    comparison = replace(
        comparison,
        sample=sample,
        checks=made_checks(comparison),
        edges=comparison.edges.astype({"verdict": "category"}),
    )
    path = tmp_path_factory.mktemp("saved") / "résultat 1.nc"
    save(comparison, path)
    return comparison, path


def test_everything_comes_back(saved):
    comparison, path = saved
    assert_same(load(path), comparison)
    assert set(comparison.idata.children) == {"posterior", "wide_posterior"}


@pytest.mark.parametrize("method", ["permutation", "bayes"])
def test_a_loaded_result_of_one_engine_saves_over_its_own_file(tmp_path, method):
    comparison = made_comparison(4, ("a", "b", "c"), method=method)
    save(comparison, tmp_path / "x.nc")
    save(load(tmp_path / "x.nc"), tmp_path / "x.nc")
    assert_same(load(tmp_path / "x.nc"), comparison)


def test_arviz_opens_the_file(saved):
    import arviz

    comparison, path = saved
    weights = arviz.from_netcdf(str(path)).posterior["edge_weight"]
    xr.testing.assert_equal(weights, comparison.idata["posterior"]["edge_weight"])


@pytest.mark.parametrize("kept", [0, 0.00002, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(saved, tmp_path, kept):
    whole = saved[1].read_bytes()
    (tmp_path / "cut.nc").write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(InputError, match=r"cut\.nc is cut short"):
        load(tmp_path / "cut.nc")


def test_damaged_numbers_are_refused(saved, tmp_path):
    import h5py

    with h5py.File(saved[1]) as file:
        chunk = file["posterior/edge_weight"].id.get_chunk_info(0)
    content = bytearray(saved[1].read_bytes())
    content[chunk.byte_offset + chunk.size // 2] ^= 1
    (tmp_path / "x.nc").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "x.nc")


def test_foreign_missing_and_newer_files_are_told_apart(saved, tmp_path):
    (tmp_path / "poll.csv").write_text("a,b\n1,2\n")
    saved[0].idata.to_netcdf(tmp_path / "trace.nc", engine="h5netcdf")
    for name in ("poll.csv", "trace.nc"):
        with pytest.raises(InputError, match="not a saved bayesnet result"):
            load(tmp_path / name)
    with pytest.raises(InputError, match=r"Cannot read .*absent\.nc"):
        load(tmp_path / "absent.nc")

    (tmp_path / "new.nc").write_bytes(saved[1].read_bytes())
    with h5netcdf.File(tmp_path / "new.nc", "r+") as file:
        file["bayesnet"].attrs["format_version"] = layout.FORMAT_VERSION + 1
    with pytest.raises(InputError, match="Upgrade bayesnet"):
        load(tmp_path / "new.nc")


def test_a_record_that_has_outgrown_the_format_is_not_saved_in_part(monkeypatch, saved, tmp_path):
    monkeypatch.setitem(layout.RECORDS, "note", (Note, "kind"))
    with pytest.raises(TypeError, match=r"Note .*message"):
        save(saved[0], tmp_path / "x.nc")
    assert not list(tmp_path.iterdir())
