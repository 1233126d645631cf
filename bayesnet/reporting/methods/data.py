"""Who and what was analysed, and all that was left out or changed on the way."""

from collections import Counter
from collections.abc import Iterator

from bayesnet.phrases import counted, joined
from bayesnet.reporting import context
from bayesnet.reporting.keying import keying
from bayesnet.reporting.shared import lasso_networks
from bayesnet.reporting.terms import one_line
from bayesnet.results import Comparison, Result
from bayesnet.survey.sample import Item

_MOST_GROUPS, _MOST_ITEMS = 12, 25


def respondents(result: Result) -> Iterator[str]:
    sample, networks = result.sample, lasso_networks(result)
    if sample.simulated:
        yield "The data were simulated."
    if sample.from_matrix:
        size = networks[0].effective_n
        yield f"The data were a correlation matrix, from a sample of {size:,.10g}."
        return
    analysed = sum(network.n for network in networks)
    rows = counted(analysed, "row" if result.census.paired else "respondent")
    if isinstance(result, Comparison):
        yield f"We analysed {rows} in {_groups(result)}."
    elif len(sample.group_labels) > 1:
        yield f"We analysed the {rows} of {one_line(networks[0].label)}, by {sample.by}."
    else:
        yield f"We analysed {rows}."
    if (handling := sample.handling) is None:
        yield "[The notes list any rows and answers that were left out.]"
        return
    outside = handling.rows - handling.excluded_rows - analysed
    left = list(handling.excluded)
    if outside > 0:
        left.insert(0, f"{counted(outside, 'row')} in no compared group")
    if left and len(networks) == len(sample.group_labels):
        yield f"Of the data's {handling.rows:,} rows, we left out {joined(left)}."
    elif not left:
        yield "No row was excluded."


def _groups(comparison: Comparison) -> str:
    sample, networks = comparison.sample, list(comparison.networks.values())
    what = counted(len(networks), "band" if sample.banded else "group")
    by = f" by {one_line(sample.by)}" * bool(sample.by)
    if len(networks) > _MOST_GROUPS:
        sizes = [network.n for network in networks]
        return f"{what}{by}, of {min(sizes):,} to {max(sizes):,} each"
    if sample.banded:
        return f"{what}{by}: {joined(f'{x.label} (n = {x.n:,})' for x in networks)}"
    weighted = comparison.census.weighted
    return f"{what}{by}: {joined(context.group_size(network, weighted) for network in networks)}"


def items(result: Result) -> Iterator[str]:
    sample, handling = result.sample, result.sample.handling
    names = [one_line(item.name) for item in sample.focus_items]
    yield f"The nodes were {counted(len(names), 'item')}: {joined(names, _MOST_ITEMS)}."
    if hidden := [one_line(x.name) for x in sample.items if x not in sample.focus_items]:
        more = counted(len(hidden), "more item")
        yield f"Their edges also hold fixed {more}: {joined(hidden, _MOST_ITEMS)}."
    if not sample.from_matrix:
        yield _scales(sample.items)
    yield keying(sample, None)
    if handling and handling.items_chosen:
        yield "We took as items all columns whose names and answers were those of questions."
    if handling:
        yield (
            "The answers were screened for codes that are off the scale, skipped questions, items "
            "that follow from others and repeated rows."
        )
        yield from handling.changes


def _scales(described: tuple[Item, ...]) -> str:
    def scale(item: Item) -> str:
        if item.kind == "ordinal":
            return f"ordinal with {len(item.levels)} categories"
        return item.kind

    kinds = Counter(map(scale, described))
    if len(kinds) == 1:
        return f"All items were {next(iter(kinds))}."
    each = (f"{count} {'was' if count == 1 else 'were'} {x}" for x, count in kinds.most_common())
    return f"Of the items, {joined(each)}."


def missing(result: Result) -> Iterator[str]:
    sample, networks = result.sample, lasso_networks(result)
    if sample.from_matrix:
        return
    if (handling := sample.handling) and handling.missing_codes:
        yield f"These answers were taken as missing, with their counts: {handling.missing_codes}."
    if handling and handling.declared_missing:
        yield f"The data file declared {counted(handling.declared_missing, 'answer')} missing."
    counts = result.census.missing[[sample.group_labels.index(x.label) for x in networks]].sum(0)
    if not counts.any():
        yield "No answer was missing."
        return
    shares = counts / sum(network.n for network in networks)
    worst = one_line(sample.names[int(shares.argmax())])
    mean, most = _share(shares.mean()), _share(shares.max())
    yield f"In all, {mean} of answers were missing, and at most {most} of an item's ({worst})."
    yield result.settings.family.missing_answers


def _share(value: float) -> str:
    return f"{value:.1%}" if value >= 0.001 else "under 0.1%"


def design(result: Result) -> Iterator[str]:
    sample, census = result.sample, result.census
    if sample.from_matrix:
        return
    columns = sample.handling.columns if sample.handling else {}

    def named(option: str) -> str:
        return f" ({one_line(columns[option])})" if option in columns else ""

    if census.weighted:
        yield (
            f"Rows were weighted by the survey weight{named('weights')}, scaled to a mean of 1 in "
            "each group, and sample sizes in the models were Kish's effective ones."
        )
    elif "weights" in columns:
        yield f"The survey weight{named('weights')} was constant in each group, and had no effect."
    else:
        yield "No survey weights were used."
    strata = f" in {counted(census.strata, 'stratum', 'strata')}{named('strata')}"
    strata *= sample.stratified
    if sample.clustered:
        yield f"The design had {counted(census.units, 'cluster')}{named('cluster')}{strata}."
    else:
        yield f"Respondents were taken as independent{strata}."
    if census.paired:
        people, once = census.paired
        alone = f"; {once:,} appeared in one group only" * bool(once)
        within = counted(people, "person", "people")
        yield f"Rows were paired within {within}{named('pair_by')}{alone}."
    if sample.covariate_names:
        covariates = joined(map(one_line, sample.covariate_names))
        yield f"Networks were adjusted for {covariates}, within each group and without a penalty."
