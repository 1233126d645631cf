import ast
from pathlib import Path

from bayesnet.families import all_families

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
    {"resampling", "bayes", "careless"},
    {"results", "simulation", "communities"},
    {"settings"},
    {"families"},
    {"measures"},
    {"survey"},
    {"numerics", "options"},
]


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


def asks_for_a_model(node):
    """Whether `node` compares with a model's name, or looks something up by one."""
    match node:
        case ast.Compare() if ast.unparse(node.left).endswith("correlation"):
            return False  # that option has a value which is also a model's name
        case ast.Compare():
            values = [each for side in (node.left, *node.comparators) for each in ast.walk(side)]
        case ast.MatchValue():
            values = [node.value]
        case ast.Dict():
            values = node.keys
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.arg(arg=name):
            return "ising" in name.lower().split("_")
        case _:
            return False
    return any(isinstance(each, ast.Constant) and each.value in all_families() for each in values)


def test_no_code_outside_families_asks_which_model_it_has():
    folders = {path.parent.name for path in PACKAGE.glob("families/*/family.py")}
    asking, importing = set(), set()
    for name, tree in FILES.items():
        if not name.startswith("families/"):
            asking |= {name for node in ast.walk(tree) if asks_for_a_model(node)}
            paths = imported(ast.walk(tree))
            importing |= {name for path in paths if path[0] == "families" and path[1] in folders}
    # The poll has items of both kinds, and format 1 did not keep the option `correlation`.
    assert asking == {"simulation/poll.py", "storage/version_1.py"}
    # polychoric() is one family's by its nature, and every design effect uses normal scores.
    assert importing <= {"simulation/poll.py", "api.py", "bayes/design_effects.py"}
