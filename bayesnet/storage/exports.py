"""The tables of a comparison that are exported."""

import dataclasses

import pandas as pd

from bayesnet.results import Comparison


def export_tables(comparison: Comparison) -> dict[str, pd.DataFrame]:
    """The tables to export, by file or sheet name."""
    sample = comparison.sample
    groups = ("label", "n", "effective_n", "penalty", "repair")
    settings = dataclasses.asdict(comparison.settings)
    if comparison.sampling:
        sampling = dataclasses.asdict(comparison.sampling)
        settings |= {f"sampling_{name}": value for name, value in sampling.items()}
    settings |= {f"version_{name}": value for name, value in comparison.versions.items()}
    # A spreadsheet would round a seed of more than 15 digits.
    settings["seed"] = str(settings["seed"])
    tables = {
        "edges": comparison.edges,
        "sets": comparison.sets.rename_axis("set"),
        "tests": comparison.tests.rename_axis("test"),
        "contrasts": comparison.contrasts,
        "measures": comparison.measures,
        "nodes": comparison.nodes,
        "centralities": comparison.centralities,
        "hubs": comparison.hubs,
        "thresholds": comparison.thresholds,
        "groups": pd.DataFrame(
            [[getattr(network, key) for key in groups] for network in comparison.networks.values()],
            columns=["group", *groups[1:]],
        ),
        "items": pd.DataFrame(sample.items).assign(focus=sample.focus),
        "notes": pd.DataFrame(comparison.notes, columns=["kind", "message"]),
        "settings": pd.DataFrame(settings.items(), columns=["setting", "value"]),
    }
    if found := comparison.communities:
        tables |= {"communities": found.items, "group_communities": found.groups}
        tables["communities_test"] = pd.DataFrame(
            [{key: getattr(found, key) for key in ("modularity", "resamples", "p_value", "differ")}]
        )
    for name in ("heterogeneity", "group_edges", "departures", "careless"):
        if (table := getattr(comparison, name)) is not None:
            tables[name] = table
    for check in comparison.checks:
        tables |= {f"{check.kind}_{name}": table for name, table in check.tables.items()}
    return tables
