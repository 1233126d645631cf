"""No writer replaces the file that the data came from."""

import os
from dataclasses import replace

import pytest
import xarray as xr

import bayesnet as bn
from tests.made_records import made_comparison, made_overview, made_posterior

WRITERS = {
    "comparison": ("save", "report", "to_excel", "to_graphml"),
    "network": ("save", "report", "to_csv", "to_graphml"),
    "posterior": ("save", "report", "to_csv"),
    "overview": ("save", "report", "to_csv"),
}


def results_from(source):
    made = made_comparison(3)
    sample = replace(made.sample, source=source)
    made = replace(made, sample=sample)
    return {
        "comparison": made,
        "network": replace(made.networks["left"], sample=sample),
        "posterior": made_posterior(made),
        "overview": made_overview(side=made),
    }


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_every_writer_refuses_the_survey_by_any_name(tmp_path, link):
    path = survey = tmp_path / "items.csv"
    survey.write_text("the only copy")
    if link:
        (tmp_path / "other").mkdir()
        link(survey, path := tmp_path / "other" / "items.csv")
    before, results = set(tmp_path.rglob("*")), results_from(survey)
    for kind, result in results.items():
        for writer in WRITERS[kind]:
            with pytest.raises(bn.InputError, match="would overwrite the input"):
                getattr(result, writer)(path)
    with pytest.raises(bn.InputError, match="would overwrite the input"):
        results["comparison"].to_csv(path.parent)
    assert path.read_text() == "the only copy" and set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("kind", WRITERS)
def test_only_saving_replaces_a_loaded_results_file(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    results_from(tmp_path / "poll.csv")[kind].save("x.nc")
    loaded = bn.load("x.nc")
    monkeypatch.chdir(tmp_path.parent)
    members = [(network, "to_graphml") for network in getattr(loaded, "networks", {}).values()]
    for result, writer in [*((loaded, name) for name in WRITERS[kind][1:]), *members]:
        with pytest.raises(bn.InputError, match="would overwrite the input"):
            getattr(result, writer)(tmp_path / "x.nc")
    loaded.save(tmp_path / "x.nc")
    assert str(bn.load(tmp_path / "x.nc")) == str(loaded)


@pytest.mark.parametrize("read", [str, lambda name: bn.read_survey(name).iloc[1:]])
@pytest.mark.filterwarnings("ignore:The lasso network of .* is empty")
def test_results_know_their_survey_after_a_change_of_folder(tmp_path, monkeypatch, read):
    monkeypatch.chdir(tmp_path)
    bn.simulate([200, 200], items=3, density=1, rng=0).data.to_csv("private.csv", index=False)
    data = read("private.csv")
    overview = bn.overview(data, "group", method="permutation", permutations=20, rng=0)
    network, comparison = bn.estimate(data, items="q*"), overview.comparisons["group"]
    monkeypatch.chdir(tmp_path.parent)
    for result in (overview, comparison, comparison.networks["g1"], network):
        with pytest.raises(bn.InputError, match="would overwrite the input"):
            result.save(tmp_path / "private.csv")
    overview.save(tmp_path / "x.nc")
    with xr.open_dataset(tmp_path / "x.nc", group="bayesnet", engine="h5netcdf") as saved:
        assert not any(b"private" in part.to_numpy().tobytes() for part in saved.values())
