import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "bayesnet"
FILES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}
# From the top, as in docs/architecture.md. Modules that are not listed are at the bottom.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"api"},
    {"reporting"},
    {"storage"},
    {"checks"},
    {"comparison"},
    {"resampling", "bayes"},
    {"results", "simulation"},
    {"settings"},
    {"families"},
    {"measures"},
    {"survey"},
    {"numerics", "options"},
]
# These two are about one family by their nature: polychoric(), and the poll's two kinds of item.
MAY_NAME_A_FAMILY = {"api.py", "simulation/poll.py"}


def depth(part):
    return next((n for n, layer in enumerate(LAYERS) if part in layer), len(LAYERS))


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "bayesnet":
            yield from (f"{node.module}.{alias.name}".split(".")[1:] for alias in node.names)


def test_imports_point_down():
    upward = set()
    for name, tree in FILES.items():
        part = name.split("/")[0].removesuffix(".py")
        # A result's methods call upwards, and an option's type may be declared higher up.
        nodes = tree.body if part in ("results", "options") else ast.walk(tree)
        for other in {path[0] for path in imported(nodes)} - {part}:
            if depth(other) <= depth(part) and depth(other) < len(LAYERS):
                upward.add((name, other))
    assert upward == set()
