"""A simulated national poll on what people expect of businesses. Nobody was asked anything."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from bayesnet.declaring import impossible
from bayesnet.families import family_of
from bayesnet.families.ising.simulator import centred_intercepts, ising_answers
from bayesnet.families.latent_normal.simulator import cut, latent_scores
from bayesnet.numerics.arrays import Floats
from bayesnet.simulation.frames import Simulation, labelled_truth
from bayesnet.simulation.networks import random_network
from bayesnet.survey.reading.codebook import Codebook

IDEOLOGIES = {
    "very conservative": 470,
    "conservative": 1240,
    "moderate": 2210,
    "liberal": 1212,
    "very liberal": 625,
}
_DUTIES = (
    "pay a living wage",
    "offer good benefits",
    "keep workers safe",
    "train their workers",
    "pay men and women equally",
    "hire from all backgrounds",
    "make reliable products",
    "price fairly",
    "protect customers' data",
    "create jobs at home",
    "support local communities",
    "buy from local suppliers",
    "cut their pollution",
    "use clean energy",
    "report honestly",
    "earn returns for investors",
    "take a stand on social issues",
    "stay out of elections",
)
_DEEDS = (
    "bought from a company because of its conduct",
    "stopped buying from a company",
    "posted about a company",
    "signed a petition to a company",
    "chosen an employer for its values",
    "invested by your values",
)


def _questions(number: str, stem: str, endings: tuple[str, ...]) -> dict[str, str]:
    lettered = zip(ascii_uppercase, endings, strict=False)
    return {number + letter: f"{stem} {ending}?" for letter, ending in lettered}


_IMPORTANCE = _questions("Q11", "How important is it that businesses", _DUTIES)
_PERFORMANCE = _questions("Q12", "How well do businesses", _DUTIES)
_ACTIONS = _questions("Q13", "In the past year, have you", _DEEDS)
POLL_WORDING = _IMPORTANCE | _PERFORMANCE | _ACTIONS

# Edges that change with ideology: their weights among the very conservative and the very liberal.
_PLANTED = {
    ("Q11Q", "Q12Q"): (-0.22, 0.18),
    ("Q11M", "Q12M"): (0.10, -0.18),
    ("Q11E", "Q11F"): (0.05, 0.33),
    ("Q11J", "Q11P"): (0.26, 0.0),
    ("Q12A", "Q12P"): (0.12, -0.14),
}
_PLANTED_ACTIONS = {("Q13B", "Q13C"): (0.2, 1.7)}
_THEMES = ((0, 1, 2, 3), (4, 5, 16, 17), (6, 7, 8), (9, 10, 11), (12, 13), (14, 15))
_SKIPPED = 0.01
_MOST_QUESTIONS = 500


def simulated_poll(
    rng: int | np.random.Generator | None = 0, *, questions: int = len(POLL_WORDING)
) -> Simulation:
    """A simulated poll of 5,757 people, with network differences planted along ideology.

    ``Q11A`` to ``Q11R`` (how important it is that businesses do something) and ``Q12A`` to
    ``Q12R`` (how well they do it) run from 1 to 4, and ``Q13A`` to ``Q13F`` are "yes" or "no".
    `POLL_WORDING` has their invented wording. `questions` above 42 adds four-point items
    ``Q14_1``, ``Q14_2``, ... One answer in a hundred is missing. ``gender``, ``age``,
    ``age_group`` and ``weight`` are unrelated to the answers, so networks do not differ by them.

    Parameters
    ----------
    rng : int or Generator, default 0
        It draws the answers. The truth is always the same.
    questions : int, default 42

    Returns
    -------
    Simulation
        The named tuple ``(data, truth)``. ``truth.actions`` is that of the yes/no items.

    Examples
    --------
    >>> import bayesnet as bn
    >>> bn.simulated_poll().data.shape
    (5757, 47)
    """
    if not isinstance(questions, int) or not len(POLL_WORDING) <= questions <= _MOST_QUESTIONS:
        raise impossible("questions", questions, f"Use {len(POLL_WORDING)} to {_MOST_QUESTIONS}.")
    rng = np.random.default_rng(rng)
    extras = [f"Q14_{number + 1}" for number in range(questions - len(POLL_WORDING))]
    scaled, actions = [*_IMPORTANCE, *_PERFORMANCE, *extras], list(_ACTIONS)
    networks = _along_ideology(_attitude_network(len(extras)), scaled, _PLANTED)
    couplings = _along_ideology(_action_network(), actions, _PLANTED_ACTIONS)

    shares = [(0.04, 0.15, 0.48)] * len(_DUTIES) + [(0.16, 0.52, 0.87)] * len(_DUTIES)
    thresholds = ndtri(shares + [(0.15, 0.45, 0.8)] * len(extras))
    thresholds += 0.15 * np.sin(np.arange(len(scaled)))[:, None]
    leaning = np.r_[np.repeat([0.5, -0.5], len(_DUTIES)), np.zeros(len(extras))]
    yes_log_odds = np.array([0.0, -0.2, -0.9, -0.8, -1.2, -1.3])
    ratings, deeds = [], []
    for group, size in enumerate(IDEOLOGIES.values()):
        left = group / (len(IDEOLOGIES) - 1) - 0.5
        scores = latent_scores(networks[group], rng.standard_normal((size, len(scaled))), rng)
        ratings.append(cut(scores + left * leaning, list(thresholds)) + 1)
        intercepts = centred_intercepts(couplings[group], expit(yes_log_odds + 0.5 * left))
        deeds.append(ising_answers(couplings[group], intercepts, size, rng))

    answers = pd.DataFrame(np.concatenate(ratings), columns=scaled).astype("Int64")
    answers = answers.join(pd.DataFrame(np.where(np.vstack(deeds), "yes", "no"), columns=actions))
    answers = answers[[*POLL_WORDING, *extras]].mask(rng.random(answers.shape) < _SKIPPED)
    data = answers.join(_people(rng)).iloc[rng.permutation(len(answers))].reset_index(drop=True)
    Codebook(wording=dict(POLL_WORDING), simulated=True).attach(data)
    truth = labelled_truth(networks, scaled, list(IDEOLOGIES))
    action_truth = labelled_truth(couplings, actions, list(IDEOLOGIES))
    return Simulation(data, replace(truth, actions=action_truth))


def _attitude_network(extras: int) -> Floats:
    """Duties cohere by theme within each question, and each duty's two questions are linked."""
    duties = np.zeros((len(_DUTIES), len(_DUTIES)))
    for theme, following in zip(_THEMES, _THEMES[1:] + _THEMES[:1], strict=True):
        duties[np.ix_(theme, theme)] = {2: 0.36, 3: 0.23, 4: 0.16}[len(theme)]
        duties[theme[-1], following[0]] = duties[following[0], theme[-1]] = 0.16
    np.fill_diagonal(duties, 0.0)
    links = np.diag(np.resize([0.12, 0.0, 0.08], len(_DUTIES)))
    core = 2 * len(_DUTIES)
    network = np.zeros((core + extras, core + extras))
    network[:core, :core] = np.block([[duties, links], [links, duties]])
    if extras > 1:
        # A fixed stream: the truth is the same whichever answers are drawn.
        fixed = np.random.default_rng(0)
        network[core:, core:] = random_network(
            extras, min(1, 4 / extras), family_of("polychoric"), fixed
        )
    return network


def _action_network() -> Floats:
    couplings = np.zeros((len(_DEEDS), len(_DEEDS)))
    couplings[[0, 2, 4, 0, 1], [1, 3, 5, 5, 3]] = [1.4, 1.1, 1.0, 0.6, 0.7]
    return couplings + couplings.T


def _along_ideology(
    network: Floats, names: list[str], planted: dict[tuple[str, str], tuple[float, float]]
) -> Floats:
    networks = np.stack([network] * len(IDEOLOGIES))
    for pair, ends in planted.items():
        i, j = map(names.index, pair)
        networks[:, i, j] = networks[:, j, i] = np.linspace(*ends, len(IDEOLOGIES))
    return networks


def _people(rng: np.random.Generator) -> pd.DataFrame:
    ideology = np.repeat(list(IDEOLOGIES), list(IDEOLOGIES.values()))
    age = np.round(18 + 72 * rng.beta(1.4, 1.8, len(ideology))).astype(int)
    weight = np.exp(rng.normal((45 - age) / 100, 0.3))
    return pd.DataFrame(
        {
            "ideology": pd.Categorical(ideology, list(IDEOLOGIES), ordered=True),
            "gender": rng.choice(["woman", "man"], len(age), p=[0.52, 0.48]),
            "age": age,
            "age_group": pd.cut(
                age, [0, 29, 44, 64, 99], labels=["18-29", "30-44", "45-64", "65+"]
            ),
            "weight": np.round(weight / weight.mean(), 4),
        }
    )
