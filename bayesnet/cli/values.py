"""Between the words of a command line and the values of the Python options."""

import json
import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import Field, fields
from typing import Any, NamedTuple

from bayesnet import options
from bayesnet.declaring import declaration
from bayesnet.errors import InputError
from bayesnet.messages import Option, as_json

_NAMED = re.compile(r"([^=]*[^=<>\s])=(?!\s)(.*)", re.DOTALL)
_CODES = re.compile(r"-?\d+(,-?\d+)+")
_NOT_A_FLAG = re.compile(r"(?!-).*|-\d+|-\d*\.\d+", re.DOTALL)


def split_code_lists(words: Sequence[str]) -> list[str]:
    """`--missing -1,-98` as `--missing -1 -98`, since argparse takes "-1,-98" for an option."""
    result, option = [], ""
    for word in words:
        option = word if word.startswith("--") else option
        result += word.split(",") if option == "--missing" and _CODES.fullmatch(word) else [word]
    return result


def split_list(text: str) -> list[str]:
    """At commas, except those in prose ("Yes, often"), in amounts ("$24,999") or escaped."""
    commas = r"," if _CODES.fullmatch(text) else r"(?<!\\),(?! )(?!(?<=\d,)\d{3}(?![\d.]))"
    return [part.replace("\\,", ",") for part in re.split(commas, text) if part]


def names(words: Sequence[str]) -> list[str]:
    """Columns or patterns, separated by spaces or by commas."""
    return [name for word in words for name in split_list(word)]


def named_lists(words: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The plain words, and those of the form NAME=A,B."""
    plain: list[str] = []
    named: dict[str, list[str]] = {}
    for word in words:
        if match := _NAMED.fullmatch(word):
            named.setdefault(match[1], []).extend(split_list(match[2]))
        else:
            plain.append(word)
    return plain, named


def per_item(words: Sequence[str]) -> Any:
    """`missing` and `levels`: plain words hold for all items."""
    plain, named = named_lists(words)
    plain = split_list(plain[0]) if len(plain) == 1 else plain
    return ({"*": plain} if plain else {}) | named if named else plain


def types(words: Sequence[str]) -> Any:
    plain, named = named_lists(words)
    by_item = ({"*": plain} if plain else {}) | named
    if any(len(kinds) != 1 for kinds in by_item.values()):
        raise InputError("--types takes one type for all items, or ITEM=TYPE for each.")
    return {name: kinds[0] for name, kinds in by_item.items()} if named else plain[0]


def labelled_sets(words: Sequence[str]) -> Any:
    """`groups` and `communities`: a word is one member, or LABEL=A,B for several."""
    if not named_lists(words)[1]:
        return split_list(words[0]) if len(words) == 1 else list(words)
    sets: dict[str, list[str]] = {}
    for word in words:
        for label, members in (named_lists([word])[1] or {word: [word]}).items():
            sets.setdefault(label, []).extend(members)
    return sets


def groups_by_column(words: Sequence[str]) -> dict[str, list[str]]:
    plain, named = named_lists(words)
    if plain:
        raise InputError(f'In an overview, --groups takes COLUMN=A,B, not "{plain[0]}".')
    return named


def edges(words: Sequence[str]) -> list[list[str]]:
    pairs = [split_list(word) for word in words]
    if bad := [word for word, pair in zip(words, pairs, strict=True) if len(pair) != 2]:
        raise InputError(f'--edges takes pairs of items such as Q1,Q2, not "{bad[0]}".')
    return pairs


def priors(words: Sequence[str]) -> Any:
    plain, named = named_lists(words)
    try:
        numbers = {name: float(value) for name, (value,) in named.items()}
        (structure,) = plain or ["shared"]
    except ValueError:
        raise InputError(
            "--priors takes shared or independent, and NAME=NUMBER, as in own_sd=0.2."
        ) from None
    return {"structure": structure, **numbers} if numbers else structure


def contrast(words: Sequence[str]) -> Any:
    plain, named = named_lists(words)
    if len(plain) + bool(named) != 1 or any(len(score) != 1 for score in named.values()):
        raise InputError("--contrast takes pairs, rest, trend, a column, or GROUP=SCORE for each.")
    return {label: score for label, (score,) in named.items()} or plain[0]


def labels(words: Sequence[str]) -> Any:
    """A label is the rest of its word, commas and all."""
    if len(words) == 1 and "=" not in words[0]:
        return words[0]
    if bad := [word for word in words if "=" not in word]:
        raise InputError(f'--labels takes one style or file, or ITEM=LABEL, not "{bad[0]}".')
    return dict(word.split("=", 1) for word in words)


def plot(words: Sequence[str]) -> dict[str, Any]:
    """A kind of figure and its options, as in ``forest groups=A,B top=10``."""
    kinds, named = named_lists(words)
    single: dict[str, Any] = {
        x: ",".join(named.pop(x)) for x in ("top", "measure", "test", "item") if x in named
    }
    top = single.get("top", "1")
    if len(kinds) != 1 or named.keys() - {"groups", "edge"} or not top.isdecimal():
        raise InputError(
            "--plot takes a kind of figure, then any of groups=A,B edge=Q1,Q2 top=N measure=NAME "
            "test=NAME item=NAME."
        )
    if "top" in single:
        single["top"] = int(top)
    return {"kind": kinds[0], **named, **single}


def functions(words: Sequence[str]) -> Any:
    """A function that is given no NAME= keeps its own."""
    named = [_NAMED.fullmatch(word) for word in words]
    if not any(named):
        return list(words)
    each = zip(named, words, strict=True)
    return dict((x[1], x[2]) if x else (word.rpartition(":")[2], word) for x, word in each)


class Syntax(NamedTuple):
    """How an option of several words is read, and an example for its help."""

    parse: Callable[[Sequence[str]], Any]
    example: str


SYNTAXES: dict[Any, Syntax] = {
    options.Names: Syntax(names, ""),
    options.Names | None: Syntax(names, ""),
    options.Splits: Syntax(names, 'As age party, or as JSON: ["age",["party","gender"]].'),
    options.PerItem | None: Syntax(per_item, 'As A B, or "Q2*=A,B".'),
    options.Types | None: Syntax(types, "As ordinal, or age=continuous."),
    options.Sets | None: Syntax(labelled_sets, "As A B, or LABEL=A,B LABEL=C."),
    options.SetsByColumn | None: Syntax(groups_by_column, "As age=18-29,65+."),
    options.Pairs | None: Syntax(edges, "As Q1,Q2 Q1,Q3."),
    options.Contrasts: Syntax(contrast, "As pairs, rest, trend, gdp, or Chad=0.7 Peru=7.8."),
    options.Labels | None: Syntax(labels, 'As wording, or Q1="Trust in courts".'),
    options.Functions | None: Syntax(functions, "As mine.py:balance, or NAME=mine.py:balance."),
    options.PriorsLike: Syntax(priors, "As independent own_sd=0.2."),
}
_TYPES = {
    field.name: declaration(field)[0]
    for kind in (
        options.EstimateCall,
        options.CompareCall,
        options.ReadingOptions,
        options.FigureOptions,
    )
    for field in fields(kind)
} | {"answers": bool}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def flags_of(kind: Any) -> list[Field[Any]]:
    return [field for field in fields(kind) if field.name != "data"]


def given(arguments: Namespace, *declared: Any) -> dict[str, Any]:
    """The values of those options of the `declared` classes that were given."""
    return {
        field.name: parse(declaration(field)[0], words)
        for kind in declared
        for field in flags_of(kind)
        if (words := getattr(arguments, field.name, None)) is not None
    }


def parse(kind: Any, words: Any) -> Any:
    """An option's value from what argparse collected. One word of JSON can state any value."""
    if kind not in SYNTAXES:
        return words
    for word in words:
        try:
            value = json.loads(word)
        except ValueError:
            continue
        if isinstance(value, list | dict):
            if len(words) > 1:
                raise InputError(f"{word} is an option's whole value. Give it once, on its own.")
            return value
    return SYNTAXES[kind].parse(words)


def spell(option: Option) -> str:
    """An option as it is typed in a shell: in plain words if they read back the same, else JSON."""
    name, value = option.name, option.value
    if name not in _TYPES:
        return str(option)
    if value is None or isinstance(value, bool):
        return flag(f"no_{name}" if value is False else name)
    kind = _TYPES[name]
    if kind not in SYNTAXES:
        return (
            flag(name) + (" " if _NOT_A_FLAG.fullmatch(str(value)) else "=") + _quoted(str(value))
        )
    texts = _as_texts(value)
    words = [f"{x}={_commas(y)}" for x, y in texts] if isinstance(value, dict) else texts
    words = list(map(_commas, words))
    try:
        plain = all(map(_NOT_A_FLAG.fullmatch, words)) and _as_texts(parse(kind, words)) == texts
    except (InputError, IndexError):
        plain = False
    if not (plain and words):
        words = [as_json(value if isinstance(value, list | tuple | dict) else [value])]
    return " ".join([flag(name), *map(_quoted, words)])


def _as_texts(value: Any) -> list[Any]:
    """A value as the command line has it: numbers are text, and one member is a list of one."""
    if isinstance(value, dict):
        return [(str(name), _as_texts(members)) for name, members in value.items()]
    members = value if isinstance(value, list | tuple) else [value]
    return [_as_texts(x) if isinstance(x, list | tuple) else str(x) for x in members]


def _commas(texts: Any) -> str:
    return texts if isinstance(texts, str) else ",".join(map(_commas, texts))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.,+-][\w.,=+-]*", word):
        return word
    if re.search(r'[$`"\\!]', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'
