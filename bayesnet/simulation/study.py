"""A whole simulated study as arrays: populations, the sampling design and missing answers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges
from bayesnet.numerics.weighted import standard_scores
from bayesnet.simulation.networks import plant_differences, random_network, survey_network
from bayesnet.simulation.scenario import Scenario
from bayesnet.survey.sample import Item, ItemKind, Sample
from bayesnet.survey.screening.overlap import Moments

COVARIATES = ("age", "urban")
_NEIGHBOURS = 3.5  # Of an average item in a sparse network.
_LEAST_SELECTED = 0.15  # The lowest chance of selection, which bounds the weights.


@dataclass(frozen=True, eq=False)
class Study:
    """Rows sorted by group, and the truth: `networks` is (group, item, item)."""

    networks: Floats
    categories: Ints
    answers: Floats
    group: Ints
    weights: Floats | None = None
    person: Ints | None = None
    cluster: Ints | None = None
    cluster_stratum: Ints | None = None
    covariates: Floats | None = None

    @property
    def names(self) -> list[str]:
        return [f"q{item + 1}" for item in range(len(self.categories))]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"g{group + 1}" for group in range(len(self.networks)))

    @property
    def edges(self) -> Floats:
        """The true edge weights, (group, edge)."""
        return to_edges(self.networks)

    def sample(self) -> Sample:
        """The coded form that the engines take. Raises InputError where a real survey would."""
        answers, items = self.answers.copy(), []
        for name, column, categories in zip(self.names, answers.T, self.categories, strict=True):
            kind: ItemKind = "continuous"
            levels: tuple[str, ...] = ()
            if categories:
                seen = ~np.isnan(column)
                used, column[seen] = np.unique(column[seen], return_inverse=True)
                levels = tuple(str(int(code)) for code in used)
                kind = "binary" if len(used) == 2 else "ordinal"
            items.append(Item(name, kind, levels))
        moments = Moments.of(answers, self.group)
        unknown = to_edges(moments.unknown())
        if len(self.labels) < 3 or (~unknown).sum(axis=0).min() < 2:
            unknown = np.zeros_like(unknown)
            for label, constant, joint in zip(
                self.labels, moments.constant, moments.joint, strict=True
            ):
                if constant.any() or not joint.all():
                    raise InputError(
                        f"Group {label} is too small for all its items to vary together."
                    )
        weights = self.weights
        if weights is not None:
            means = np.bincount(self.group, weights) / np.bincount(self.group)
            weights = weights / means[self.group]
        units = (self.cluster, self.person, np.arange(len(answers)))
        unit = next(ids for ids in units if ids is not None)
        strata = self.cluster_stratum
        return Sample(
            items=tuple(items),
            answers=answers,
            group=self.group,
            group_labels=self.labels,
            focus=np.ones(len(items), bool),
            tested=np.ones(self.edges.shape[1], bool),
            unit=unit,
            unit_stratum=np.zeros(unit.max() + 1, np.int64) if strata is None else strata,
            by="group",
            weights=weights,
            person=self.person,
            clustered=self.cluster is not None,
            stratified=strata is not None and bool(strata.any()),
            covariates=self.covariates,
            covariate_names=() if self.covariates is None else COVARIATES,
            unknown=unknown if unknown.any() else None,
        ).contrasted_by("pairs")


def draw_study(scenario: Scenario, rng: np.random.Generator) -> Study:
    """Draw the true networks, a pool of people from each, and then the sample from the pools."""
    networks = _true_networks(scenario, rng)
    sizes, n_groups = np.array(scenario.sizes), len(scenario.sizes)
    shared = round((1 - scenario.seen_once) * sizes.min()) if scenario.paired else 0
    needed = shared + (sizes - shared).sum() if scenario.paired else sizes.max()
    pool = int((needed + 50) * 1.5 / _LEAST_SELECTED) if scenario.selection else int(needed)
    cluster = rng.integers(max(scenario.clusters, 1), size=pool)
    noise = _noise(scenario, cluster, rng)
    directions = rng.choice([-1.0, 1.0], scenario.items)
    effects = scenario.confounding * rng.uniform(0.5, 1.0, (len(COVARIATES), scenario.items))

    people, answers, weights, covariates = [], [], [], []
    for group, position in enumerate(np.linspace(0, 1, n_groups)):
        level = scenario.ceiling + position * (scenario.shift + scenario.item_shift * directions)
        if scenario.confounding:
            # Later groups are older and more varied, so unadjusted networks differ.
            age = rng.normal(position - 0.5, 0.5 + position, pool)
            traits = np.column_stack([age, rng.random(pool) < 0.3 + 0.3 * position])
        else:
            traits = np.zeros((pool, len(COVARIATES)))
        offsets = traits @ effects if scenario.confounding else np.zeros(scenario.items)
        drawn = scenario.family.simulator.answers(
            networks[group], scenario.item_categories, level, offsets, noise[group],
            scenario.latent, rng,
        )  # fmt: skip
        if group == 0 or not scenario.paired:
            chance = _selection_chance(drawn, scenario.selection * (-1) ** group)
            selected = np.flatnonzero(rng.random(pool) < chance)
        start = shared + (sizes[:group] - shared).sum() if scenario.paired else 0
        kept = np.r_[selected[:shared], selected[start : start + sizes[group] - shared]]
        drawn = drawn[kept]
        drawn[_unanswered(scenario, drawn, rng)] = np.nan
        people.append(kept)
        answers.append(drawn)
        weights.append(1 / chance[kept])
        covariates.append(traits[kept])

    person = np.concatenate(people)
    return Study(
        networks=networks,
        categories=scenario.item_categories,
        answers=np.concatenate(answers),
        group=np.repeat(np.arange(n_groups), sizes),
        weights=np.concatenate(weights) if scenario.selection else None,
        person=np.unique(person, return_inverse=True)[1] if scenario.paired else None,
        cluster=cluster[person] if scenario.clusters else None,
        cluster_stratum=np.arange(scenario.clusters) % scenario.strata
        if scenario.clusters
        else None,
        covariates=np.concatenate(covariates) if scenario.confounding else None,
    )


def _true_networks(scenario: Scenario, rng: np.random.Generator) -> Floats:
    if scenario.network is not None:
        network = scenario.stated_network()
    elif scenario.shape == "survey":
        network = survey_network(scenario.items, scenario.family, rng)
    else:
        sparse = min(0.5, _NEIGHBOURS / (scenario.items - 1))
        density = sparse if scenario.density is None else scenario.density
        network = random_network(scenario.items, density, scenario.family, rng)
    size = scenario.difference
    if size is None:
        size = scenario.family.simulator.planted_difference
    last = plant_differences(
        network,
        scenario.differences,
        size,
        scenario.family,
        rng,
        keep_factor=scenario.shape == "survey",
    )
    return np.stack([network] * (len(scenario.sizes) - 1) + [last])


def _noise(scenario: Scenario, cluster: Ints, rng: np.random.Generator) -> Floats:
    """Standard normal (group, layer, person, item), correlated within persons and clusters."""
    tied = scenario.paired or scenario.clusters > 0
    layers = scenario.family.simulator.noise_layers(tied)

    def across_groups(count: int, share: float) -> Floats:
        shape = (layers, count, scenario.items)
        own = rng.standard_normal((len(scenario.sizes), *shape))
        return np.sqrt(share) * rng.standard_normal(shape) + np.sqrt(1 - share) * own

    noise = across_groups(len(cluster), scenario.pair_share * scenario.paired)
    if not scenario.clusters:
        return noise
    # A cluster effect that all groups had in common would cancel from their differences.
    effects = across_groups(scenario.clusters, 0.5)[:, :, cluster]
    return np.sqrt(scenario.cluster_share) * effects + np.sqrt(1 - scenario.cluster_share) * noise


def _selection_chance(answers: Floats, strength: float) -> Floats:
    """Favour people whose first two answers agree, which distorts that edge unless weighted."""
    if not strength:
        return np.ones(len(answers))
    first, second = standard_scores(answers[:, :2], np.ones(len(answers))).T
    leaning = expit(strength * (first * second + first / 2))
    return _LEAST_SELECTED + (1 - _LEAST_SELECTED) * leaning


def _unanswered(scenario: Scenario, answers: Floats, rng: np.random.Generator) -> Flags:
    n, p = answers.shape
    if scenario.missingness == "ballots":
        not_asked = np.arange(p) % 3 == rng.integers(3, size=(n, 1))
        return not_asked | (rng.random((n, p)) < scenario.missing_rate)
    if scenario.missingness == "random":
        return rng.random((n, p)) < scenario.missing_rate
    # The first item is always answered and drives the rest: missing at random, but not completely.
    chance = 2 * scenario.missing_rate * expit(2 * standard_scores(answers[:, :1], np.ones(n)))
    return (rng.random((n, p)) < chance) & (np.arange(p) > 0)
