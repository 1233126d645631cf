"""Every option, declared once. Signatures, help, checks, flags and saved settings follow from it.

The command line reads this file to print its help, so it imports no numerical library.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from bayesnet.declaring import About, Options

if TYPE_CHECKING:
    from numpy.random import Generator, SeedSequence
    from numpy.typing import ArrayLike
    from pandas import DataFrame, Series

    from bayesnet.bayes.priors import Priors

Label = str | float
Names = str | Sequence[str]
Answers = str | float | Sequence[str | float]
PerItem = Answers | Mapping[str, Answers]
Types = str | Mapping[str, str]
Sets = Answers | Mapping[str, Answers] | Sequence[Names]
Splits = str | Sequence[Names]
SetsByColumn = Mapping[str, Sets]
Pairs = Sequence[Sequence[str]]
PriorsLike = Union["Priors", Mapping[str, Any], str, None]
Labels = Union[str, os.PathLike[str], Mapping[str, str], "DataFrame"]
Layout = Union[str, os.PathLike[str], Mapping[str, Sequence[float]], "DataFrame"]
Seed = Union[int, "Generator", "SeedSequence", None]
Contrasts = Union[str, Mapping[Any, float], "Series", None]
Function = Callable[["DataFrame"], float] | str
Functions = Function | Sequence[Function] | Mapping[str, Function]
Adjust = Literal["fdr", "holm", "bh"]
Data = Annotated[
    Union["DataFrame", str, os.PathLike[str]],
    About("A row per respondent: a frame, or a CSV, TSV, Excel, Parquet, SPSS or Stata file."),
]
Gamma = Annotated[
    float | None,
    About("The EBIC's weight on sparsity: by default 0.5, or 0.25 for yes/no items.", 0),
]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Options):
    """Reading the file"""

    sheet: Annotated[str | None, About("The Excel sheet.")] = None
    encoding: Annotated[str | None, About("Of text that is not Unicode or Windows-1252.")] = None
    decimal: Annotated[str | None, About("The decimal mark: a point or a comma.")] = None


@dataclass(frozen=True, kw_only=True)
class AnswerOptions(Options):
    """Answers"""

    items: Annotated[
        Names | None,
        About('Column names, or patterns such as "Q11*". By default, those that look like items.'),
    ] = None
    missing: Annotated[
        PerItem | None, About("Codes that are no answer, for all items or by item or pattern.")
    ] = None
    levels: Annotated[
        PerItem | None, About("Answers from low to high, for all items or by item or pattern.")
    ] = None
    types: Annotated[
        Types | None, About("Binary, ordinal or continuous, for all items or by item or pattern.")
    ] = None
    reverse: Annotated[
        Names | None, About("Reverse-keyed items, by name or pattern, whose answers are flipped.")
    ] = None
    repair: Annotated[
        Names | None, About("Findings of the screen to mend in the standard way.")
    ] = None
    accept: Annotated[Names | None, About("Findings of the screen to analyse as they are.")] = None


@dataclass(frozen=True, kw_only=True)
class WeightOptions(AnswerOptions):
    """Design"""

    weights: Annotated[str | None, About("The column of survey weights.")] = None


@dataclass(frozen=True, kw_only=True)
class SampleOptions(WeightOptions):
    """Design"""

    cluster: Annotated[str | None, About("The column of sampling clusters.")] = None
    strata: Annotated[str | None, About("The column of sampling strata.")] = None
    covariates: Annotated[Names | None, About("Columns to hold fixed.")] = None
    focus: Annotated[Names | None, About("Condition on all items, but test and show these.")] = None
    communities: Annotated[
        Sets | None,
        About("Labelled sets of items, for bridge centralities and colours, or auto to find them."),
    ] = None
    edges: Annotated[Pairs | None, About("Test only these pairs of items, named in advance.")] = (
        None
    )


@dataclass(frozen=True, kw_only=True)
class SurveyOptions(SampleOptions):
    """Groups"""

    groups: Annotated[
        Sets | None,
        About(
            "The groups to compare: labels, codes, ranges such as 18-29 and 65+, or labelled sets "
            "of them to pool. Differences are first minus second. By default, every value."
        ),
    ] = None
    contrast: Annotated[
        Contrasts,
        About(
            "What is compared: all pairs of groups (the default up to six), each with the rest "
            "(above six), or a trend over ordered groups or a quantity such as age. Or give a "
            "score for each group, or a column of them, for slopes with groups as the units."
        ),
    ] = None
    pair_by: Annotated[str | None, About("The column of ids that match people across groups.")] = (
        None
    )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(Options):
    """Networks"""

    correlation: Annotated[
        Literal["auto", "pearson", "spearman"],
        About("Choose the model by the items' types, or correlate their values or their ranks."),
    ] = "auto"


@dataclass(frozen=True, kw_only=True)
class DataOptions(ModelOptions, SurveyOptions):
    """All that decides which answers are analysed, and as what numbers."""


@dataclass(frozen=True, kw_only=True)
class CorrectionOptions(Options):
    """Networks"""

    pairwise: Annotated[
        bool,
        About(
            "Take pairwise correlations as they are, as R does, even where skip patterns or rare "
            "answers make them mislead."
        ),
    ] = False


@dataclass(frozen=True, kw_only=True)
class LassoOptions(CorrectionOptions, ModelOptions):
    """Networks"""

    gamma: Gamma = None
    rule: Annotated[
        Literal["and", "or"],
        About("Whether an edge between yes/no items needs both of its regressions, or either."),
    ] = "and"


@dataclass(frozen=True, kw_only=True)
class PosteriorOptions(ModelOptions):
    """Posterior"""

    draws: Annotated[
        int | None,
        About("A fixed number a chain. By default 1,000, from a run that goes on to converge.", 10),
    ] = None
    chains: Annotated[int, About("The number of chains.", 2)] = 4
    rope: Annotated[
        float | None,
        About("The largest negligible difference: by default 0.05, or 0.2 in log odds.", 0),
    ] = None
    ci_prob: Annotated[float, About("The probability of intervals.", 0, 1, "()")] = 0.95


@dataclass(frozen=True, kw_only=True)
class MethodOptions(PosteriorOptions, LassoOptions):
    """Tests"""

    method: Annotated[
        Literal["both", "permutation", "bayes"],
        About("The engines to run: permutation tests of lasso networks, the posterior, or both."),
    ] = "both"
    permutations: Annotated[int, About("The number of resamples.", 1)] = 1000
    scheme: Annotated[
        Literal["aligned", "plain"],
        About(
            "Aligned resamples keep each group's answer levels. Plain ones are the published "
            "shuffle of labels, which errs when levels differ."
        ),
    ] = "aligned"
    adjust: Annotated[
        Adjust,
        About(
            "The correction for many edges. fdr holds the false-discovery rate with a null pooled "
            "over edges; bh is Benjamini-Hochberg on each edge's own p-value; holm holds the "
            "family-wise error rate. The last two need far more permutations."
        ),
    ] = "fdr"
    alpha: Annotated[float, About("The error rate that both engines aim at.", 0, 0.5, "()")] = 0.05
    robustness: Annotated[
        bool,
        About(
            "Whether a finding must survive allowing for careless answers and response styles. "
            "One that does not is fragile. Estimates and p-values are the same either way."
        ),
    ] = True


@dataclass(frozen=True, kw_only=True)
class MeasureOptions(Options):
    """Tests"""

    statistics: Annotated[
        Functions | None,
        About(
            "Your own measures, to test and estimate with the others: functions from a DataFrame "
            "of edge weights to a number, or where to find them, as in file.py:function."
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class PriorOptions(Options):
    """Posterior"""

    priors: Annotated[
        PriorsLike,
        About("The prior on edges: shared (the default), independent, or parameters of bn.Priors."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SeedOptions(Options):
    """Running"""

    rng: Annotated[Seed, About("A seed, for the same numbers every time.")] = None


@dataclass(frozen=True, kw_only=True)
class RunOptions(SeedOptions):
    """Running"""

    n_jobs: Annotated[int | None, About("Cores to use; -1 is all. It changes no number.")] = -1
    progress: Annotated[
        bool | None, About("Whether to show bars. By default, in a terminal or a notebook.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class FigureOptions(Options):
    """Figures"""

    labels: Annotated[
        Labels | None,
        About(
            'What figures call the items: "names", "numbers", "wording", a label by item, or a CSV '
            "file with the columns item and label. By default names, or numbers if none would fit."
        ),
    ] = None
    layout: Annotated[
        Layout | None,
        About(
            'Where nodes go: "spring" (the default), "circle", or positions by item, such as '
            "another result's, or a CSV file with the columns item, x and y."
        ),
    ] = None
    minimum: Annotated[
        float | None,
        About("The weakest edge to draw, unless it differs. For a posterior, by default rope.", 0),
    ] = None


@dataclass(frozen=True)
class ReportCall(FigureOptions):
    path: Annotated[str | os.PathLike[str], About("The HTML file.")]


@dataclass(frozen=True)
class TableCall(Options):
    path: Annotated[str | os.PathLike[str], About("A file that ends in .docx, .tex or .md.")]
    _: KW_ONLY
    labels: Annotated[Labels | None, About("What to call the items, as in figures.")] = None


@dataclass(frozen=True)
class CompareCall(RunOptions, PriorOptions, MeasureOptions, MethodOptions, SurveyOptions):
    """Groups"""

    data: Data
    by: Annotated[Names, About("The column that holds the groups, or several to cross.")]


@dataclass(frozen=True)
class OverviewCall(CompareCall):
    """Groups"""

    by: Annotated[Splits, About("The grouping columns. A list among them is crossed.")]  # type: ignore[assignment]
    _: KW_ONLY
    groups: Annotated[SetsByColumn | None, About("For any of those columns, its groups.")] = None  # type: ignore[assignment]


@dataclass(frozen=True)
class EstimateCall(LassoOptions, SampleOptions):
    """Published matrices"""

    data: Data
    _: KW_ONLY
    n: Annotated[
        float | None,
        About("The sample size, where the data are a correlation matrix and not answers.", 10),
    ] = None


@dataclass(frozen=True)
class PosteriorCall(RunOptions, PriorOptions, PosteriorOptions, SampleOptions):
    data: Data


@dataclass(frozen=True)
class PolychoricCall(CorrectionOptions, WeightOptions):
    data: Data


@dataclass(frozen=True)
class ModelCall(SeedOptions, PriorOptions, ModelOptions, SurveyOptions):
    data: Data
    by: Annotated[Names | None, About("The column of the groups, if any, or several.")] = None


@dataclass(frozen=True)
class InspectCall(SurveyOptions):
    """Groups"""

    data: Data
    by: Annotated[Names | None, About("The column of the groups, if any, or several.")] = None


@dataclass(frozen=True)
class StabilityCall(RunOptions):
    resamples: Annotated[int, About("Bootstrap samples, and as many subsets of cases.", 20)] = 1000
    _: KW_ONLY
    measures: Annotated[
        Names | None, About("The centralities. By default, strength and expected influence.")
    ] = None


@dataclass(frozen=True)
class PairCall(RunOptions, MeasureOptions):
    first: Annotated[Label, About("A group's label.")]
    second: Annotated[Label, About("Another, which is subtracted from it.")]
    _: KW_ONLY
    method: Annotated[str | None, About("The engines to run. By default, the result's.")] = None
    priors: Annotated[PriorsLike, About("The prior on edges. By default, the result's.")] = None


@dataclass(frozen=True)
class PriorsCall(RunOptions):
    priors: Annotated[
        PriorsLike,
        About("The priors that were used. Only a loaded result whose priors held functions asks."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class PilotCall(RunOptions):
    sizes: Annotated[
        int | Sequence[int] | None,
        About("The people in each group: one number or two. The sizes needed keep their ratio."),
    ] = None
    difference: Annotated[
        float | Sequence[float] | None,
        About("One or more differences of interest. By default 0.2, or 1 in log odds."),
    ] = None
    edge: Annotated[
        Sequence[str | int] | None,
        About("The two items of the edge that differs. By default, power is averaged over edges."),
    ] = None
    target: Annotated[float, About("The power wanted.", 0.1, 0.99)] = 0.8
    simulations: Annotated[int, About("Studies behind each point of a curve.", 20, 10_000)] = 200


@dataclass(frozen=True)
class PowerCall(PilotCall):
    network: Annotated["ArrayLike", About("Partial correlations or log odds, items by items.")]
    _: KW_ONLY
    model: Annotated[str, About('"ordinal", or "ising" for yes/no items.')] = "ordinal"
    categories: Annotated[int | Sequence[int], About("The answer scale, as in `simulate`.")] = 5
    ceiling: Annotated[float, About("How far all answers are raised, as in `simulate`.")] = 0.0
    gamma: Gamma = None
    alpha: Annotated[float, About("The false-discovery rate.", 0.001, 0.5)] = 0.05
