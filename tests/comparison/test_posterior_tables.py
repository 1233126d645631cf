from dataclasses import replace

import numpy as np
import pytest

import bayesnet as bn
from bayesnet.comparison.tables import set_tables
from bayesnet.resampling.discoveries import EdgeSet


@pytest.mark.filterwarnings("ignore:The posterior has not converged")
@pytest.mark.slow
def test_the_posterior_alone_decides_the_headline_and_judges_sets():
    data, _ = bn.simulate([600, 600], items=4, differences=1, difference=0.45, rng=0)
    quick = dict(method="bayes", chains=2, draws=500, rng=0, robustness=False)
    result = bn.compare(data, "group", **quick)
    assert result.differs
    assert '(a 95% joint credible band) leave out "no difference"' in " ".join(str(result).split())

    twins = data.assign(group=np.arange(len(data)) % 2)
    assert not bn.compare(twins, "group", **quick).differs

    real = result.edges["post_mean"].abs().argmax()
    others = np.delete(np.arange(6), real)
    sets = [EdgeSet(0, np.array([real, others[0]]), 0.01), EdgeSet(0, others[1:3], 0.02)]
    judged = replace(result, **set_tables(result.edges, sets)).with_posterior(result.idata)
    assert list(judged.sets["verdict"]) == ["both", "permutation_only"]
    alone = result.edges["prob_differs"].to_numpy()[others[1:3]]
    assert alone.max() <= judged.sets.at[1, "prob_differs"] <= alone.sum() + 1e-12
    assert judged.differs
