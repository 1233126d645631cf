import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "bayesnet"
# From the top, as in docs/architecture.md. Modules that are not listed are at the bottom.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"api"},
    {"results"},
    {"reporting"},
    {"storage"},
    {"checks"},
    {"comparison"},
    {"resampling", "bayes"},
    {"simulation", "options"},
    {"records"},
    {"settings"},
    {"families"},
    {"measures"},
    {"survey"},
    {"numerics"},
]


def depth(part):
    return next((n for n, layer in enumerate(LAYERS) if part in layer), len(LAYERS))


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "bayesnet":
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("bayesnet."):
            yield node.module.split(".")[1]


def test_imports_point_down():
    upward = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for other in set(imported_parts(path)) - {part}:
            if depth(other) <= depth(part) and depth(other) < len(LAYERS):
                upward.add((part, other))
    assert upward == set()
