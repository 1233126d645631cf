import dataclasses
import subprocess
import sys
from dataclasses import replace

import h5netcdf
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import bayesnet as bn
from bayesnet.bayes.idata import as_tree
from bayesnet.bayes.priors import Beta, NotSaved, Priors
from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.storage import layout
from bayesnet.storage.netcdf import load, save
from bayesnet.survey.sample import Note
from tests.made_records import (
    AWKWARD_GROUPS,
    AWKWARD_ITEMS,
    made_checks,
    made_comparison,
    made_overview,
    made_posterior,
)


def assert_same(got, expected):
    if dataclasses.is_dataclass(expected):
        assert type(got) is type(expected)
        for name in {field.name for field in dataclasses.fields(expected)} - {"source"}:
            assert_same(getattr(got, name), getattr(expected, name))
    elif isinstance(expected, Message):
        assert got.parts == expected.parts
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(got, expected, check_exact=True)
    elif type(expected).__name__ in ("DataTree", "InferenceData"):
        assert type(got) is type(expected)
        xr.testing.assert_identical(as_tree(got), as_tree(expected))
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
        notes=(Note("read", Message("A null \0,\na line, ", Option("missing", {"é": [-0.1]}))),),
    )
    comparison = replace(
        comparison,
        sample=sample,
        priors=Priors(differs_rate=Beta(1, 9), own_sd=np.linspace(0.1, 0.2, 55)),
        checks=made_checks(comparison),
        edges=comparison.edges.astype({"verdict": "category"}),
    )
    path = tmp_path_factory.mktemp("saved") / "résultat 1.nc"
    save(comparison, path)
    return comparison, path


def test_everything_comes_back(saved):
    comparison, path = saved
    assert_same(load(path), comparison)
    assert set(as_tree(comparison.idata).children) == {"posterior", "wide_posterior"}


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
    as_tree(saved[0].idata).to_netcdf(tmp_path / "trace.nc", engine="h5netcdf")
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


def test_an_option_from_a_later_version_is_not_ignored(monkeypatch, saved, tmp_path):
    later = dataclasses.make_dataclass("Settings", ["model", "gamma", "reverse"])
    with monkeypatch.context() as patch:
        patch.setitem(layout.RECORDS, "Settings", later)
        save(
            replace(saved[0], networks={}, settings=later("mixed", 0.5, ["q1"])), tmp_path / "x.nc"
        )
    with pytest.raises(InputError, match="Upgrade bayesnet"):
        load(tmp_path / "x.nc")


@pytest.mark.parametrize("kind", ["network", "posterior", "overview"])
def test_every_kind_of_result_comes_back_and_can_be_reported(kind, tmp_path):
    made = made_comparison(AWKWARD_ITEMS[:4], AWKWARD_GROUPS)
    other = made_comparison(3, method="permutation")
    result = {
        "network": made.networks[AWKWARD_GROUPS[1]],
        "posterior": made_posterior(made),
        "overview": made_overview(**{"<b>a/b</b>": made, "other": other, "again": made}),
    }[kind]
    result.save(tmp_path / "x.nc")
    loaded = load(tmp_path / "x.nc")
    assert_same(loaded, result)
    loaded.report(tmp_path / "x.html")
    page = (tmp_path / "x.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page and "<i>" not in page
    assert "<img" in page and "We used bayesnet" in page


def test_a_function_among_the_priors_is_marked_as_not_saved(saved, tmp_path):
    replace(saved[0], priors=Priors(own_sd=lambda model: 0.1)).save(tmp_path / "x.nc")
    assert load(tmp_path / "x.nc").priors.own_sd == NotSaved("a custom hyperprior")


@pytest.mark.filterwarnings("ignore:The lasso network of .* is empty")
def test_without_answers_nothing_is_kept_per_respondent(tmp_path):
    import h5py

    data, _ = bn.simulate(
        [101, 101], items=4, paired=True, seen_once=0.2, selection=1, confounding=0.2,
        missing_rate=0.02, rng=0,
    )  # fmt: skip
    design = dict(weights="weight", pair_by="person", covariates="age")
    result = bn.compare(data, "group", items="q*", method="permutation", permutations=20, **design)
    draws = as_tree(made_comparison(4).idata)
    draws["posterior"]["latent"] = xr.DataArray(np.ones(202), dims="row")
    draws["observed_data"] = xr.Dataset({"answers": (("row", "item"), np.ones((202, 4)))})
    result = replace(result, idata=draws)
    per_respondent = {101, 202, data["person"].nunique()}
    for answers in (True, False):
        result.save(tmp_path / "x.nc", answers=answers)
        with h5py.File(tmp_path / "x.nc") as file:
            names = []
            file.visit(names.append)
            lengths = {size for name in names for size in getattr(file[name], "shape", ())}
        assert bool(lengths & per_respondent) == answers

    loaded = load(tmp_path / "x.nc")
    assert str(loaded) == str(result) and "paired within 81 people" in str(loaded)
    assert "edge_weight" in loaded.idata["posterior"]
    for name, each in (("whole", result), ("bare", loaded)):
        each.report(tmp_path / f"{name}.html")
    assert (tmp_path / "bare.html").read_bytes() == (tmp_path / "whole.html").read_bytes()
    loaded.to_excel(tmp_path / "x.xlsx")
    for check in ("stability", "check_fit", "check_priors", "predictability", "power"):
        with pytest.raises(InputError, match="saved with answers=False"):
            getattr(loaded, check)()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's files")
@pytest.mark.slow
def test_a_full_disk_is_an_error_that_the_process_survives(saved, tmp_path):
    code = f"""
import gc, resource, bayesnet as bn
result = bn.load({str(saved[1])!r})
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    result.save("x.nc")
except bn.InputError as error:
    print(error)
gc.collect()
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "the disk has room" in done.stdout
    assert not list(tmp_path.iterdir())
