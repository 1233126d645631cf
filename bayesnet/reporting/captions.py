"""Each of the report's figures: what it is, and how to read it."""

_SIGNS = "Blue edges are positive, red negative, and heavier edges stronger."
_CELLS = "Blue cells are positive, red negative, and darker cells stronger."
_STRENGTH = "Strength is the sum of an item's absolute edge weights."

CAPTIONS = {
    "posterior": (
        "The posterior networks",
        "An edge that was not shown to differ is drawn alike in every panel, at the groups' "
        "average; it may still differ by more than this study could detect. A highlighted edge "
        f"differs, and is drawn at each panel's own value. {_SIGNS}",
    ),
    "difference": (
        "The edges that differ",
        "Edges shown to differ, in colour, over the groups' average network in grey. Stronger "
        "means further from zero, whatever the sign. A heavier coloured edge differs by more.",
    ),
    "matrix": (
        "The network and its differences as a matrix",
        "Each cell is an edge. Below the diagonal is the groups' average network, and above it are "
        f"the edges shown to differ. {_CELLS}",
    ),
    "networks": (
        "The lasso networks",
        f"Each group's lasso network, estimated on its own. {_SIGNS} Most of what differs between "
        "such pictures is noise, and a smaller group keeps fewer edges.",
    ),
    "forest": (
        "Edge differences with their intervals",
        "The edges with the most evidence of a difference, beside each side's value. They were "
        "picked for standing out, so their sizes may be somewhat overstated.",
    ),
    "crosscheck": (
        "The two methods' evidence for each edge",
        "Each point is an edge. The dashed lines are the two decision rules: the permutation "
        "test finds the edges to the right, and the Bayesian model those above, if any, "
        "unless the edge's own interval speaks against it.",
    ),
    "null": (
        "A null distribution",
        "What each statistic would be if the networks were the same, against what was observed. "
        "These p-values are unadjusted.",
    ),
    "centrality": (
        "Each item's strength",
        f"{_STRENGTH} Lasso values are shrunk, and more so in a smaller group.",
    ),
    "thresholds": (
        "Each item's answer levels",
        "How the groups differ in the level of their answers, which is a separate matter from how "
        "the answers hang together.",
    ),
    "across": (
        "Each group's value",
        "Each interval is of one group's value. Two that overlap can still differ, and the "
        "highest and lowest of many are partly so by chance.",
    ),
    "trend": (
        "Along the trend",
        "The points are estimated apart from each other, and the line is the straight trend "
        "through them. Points that curve away from it mean that the change is not steady.",
    ),
    "similarity": (
        "A map of the groups",
        "Groups with similar networks lie close together. A flat map keeps only the two largest "
        "patterns of difference, so neighbours can still differ. Its directions have no meaning.",
    ),
    "heterogeneity": (
        "The edges that vary most between groups",
        "How far an edge's true value typically lies from its average over the groups.",
    ),
    "communities": (
        "How stable each item's community is",
        "A short bar is an item that other samples would often put in another community.",
    ),
    "overview": (
        "The edges that differ by each grouping",
        "Each row is a separate analysis. The p-values are those of the overall tests.",
    ),
    "network network": ("The lasso network", _SIGNS),
    "network matrix": ("The lasso network as a matrix", f"Each cell is an edge. {_CELLS}"),
    "posterior network": (
        "The posterior network",
        "The edges that are more likely present than not, at their means under the sparse prior. "
        + _SIGNS,
    ),
    "posterior matrix": ("The posterior network as a matrix", f"Each cell is an edge. {_CELLS}"),
    "posterior edges": (
        "Edges with their intervals",
        "The strongest edges, with intervals from the fit with wide priors.",
    ),
    "posterior centrality": ("Each item's strength", _STRENGTH),
    "stability case_dropping": (
        "Stability when respondents are dropped",
        "How well results from part of the sample agree with the whole. CS is the largest share "
        "that can be dropped with a correlation above 0.7 in 95% of resamples.",
    ),
    "stability edges": (
        "Bootstrap intervals of edges",
        "The precision of the strongest edges. Lasso estimates are shrunk, so these intervals do "
        "not test whether an edge is zero.",
    ),
    "fit pairs": (
        "Fit of pairs of items",
        "The pairs of items whose joint answers the model predicts worst.",
    ),
    "fit shares": (
        "Observed and predicted answers",
        "An interval that misses the diagonal is an answer that the model mispredicts.",
    ),
    "priors edges": (
        "Each edge under other priors",
        "A point far from the diagonal is an edge on which the prior matters.",
    ),
    "predictability nodes": ("Predictability", "How well the other items predict each item."),
    "power power": ("Power curves", "The dashed line is the target power."),
}
