"""Prior and posterior predictive checks of answer shares and of each pair of items."""

from functools import partial

import numpy as np

from bayesnet.checks.draws import spaced, variance_inflation, whole_networks
from bayesnet.checks.fit_tables import pair_table, share_table, summarise
from bayesnet.checks.replicates import GroupAnswers, prior_draws, replicate_block
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.records import CheckRecord, ComparisonRecord
from bayesnet.settings import latent_categories

_REPLICATES, _BLOCK = 200, 10


def check_fit(record: ComparisonRecord, rng: np.random.Generator, running: Running) -> CheckRecord:
    sample, settings = record.sample, record.settings
    ising = settings.model == "ising"
    categories = latent_categories(sample.categories, settings.model)
    posterior = whole_networks(record, rng, running)
    weights, pairs = sample.effective_weights, sample.tested
    inflation = variance_inflation(sample)

    arrays: dict[str, list[Floats]] = {}
    for g in range(len(sample.group_labels)):
        rows = sample.rows(g)
        group = GroupAnswers(sample.answers[rows], categories, weights[rows], pairs, ising)
        draws = [spaced(posterior[name], g) for name in ("edge_weight", "thresholds")]
        draws += prior_draws(record, group, g, len(draws[0]), rng)
        work = partial(replicate_block, group, draws)
        blocks = run_blocks(work, _REPLICATES, _BLOCK, rng, running, "Predictive checks")
        before, after, misfit = map(np.array, zip(*(row for b in blocks for row in b), strict=True))
        codes = group.coded(group.answers)
        seen = (
            np.zeros(pairs.sum()) if ising else group.misfit(codes, draws[0][0], draws[1][0], rng)
        )
        found = dict(
            prior_shares=before, posterior_shares=after, observed_shares=group.shares(codes),
            posterior_misfit=misfit, observed_misfit=seen / inflation[g],
        )  # fmt: skip
        for name, values in found.items():
            arrays.setdefault(name, []).append(values)
    stacked = {name: np.stack(values, axis=-2) for name, values in arrays.items()}
    tables = {
        "pairs": pair_table(record, stacked, inflation),
        "shares": share_table(record, stacked, categories),
    }
    return CheckRecord(
        "fit", summarise(tables, ising), tables, stacked, {"replicates": _REPLICATES}
    )
