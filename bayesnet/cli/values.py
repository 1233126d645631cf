"""Between the words of a command line and the values of the Python options."""

import json
import re
from collections.abc import Sequence
from typing import Any

from bayesnet.errors import InputError

_NAMED = re.compile(r"([^=]*[^=<>\s])=(?!\s)(.*)", re.DOTALL)
_CODES = re.compile(r"-?\d+(,-?\d+)+")
_OPTIONS = (
    "by|groups|items|focus|missing|levels|types|weights|pair_by|cluster|strata|covariates|"
    "communities|edges|method|correlation|gamma|rule|permutations|scheme|adjust|priors|draws|"
    "chains|alpha|rope|ci_prob|rng|n_jobs|sheet|encoding|decimal"
)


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
    given = ({"*": plain} if plain else {}) | named
    if any(len(kinds) != 1 for kinds in given.values()):
        raise InputError("--types takes one type for all items, or ITEM=TYPE for each.")
    return {name: kinds[0] for name, kinds in given.items()}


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


def priors(words: Sequence[str]) -> dict[str, Any]:
    plain, named = named_lists(words)
    try:
        numbers = {name: float(value) for name, (value,) in named.items()}
        (structure,) = plain or ["shared"]
    except ValueError:
        raise InputError(
            "--priors takes shared or independent, and NAME=NUMBER, as in own_sd=0.2."
        ) from None
    return {"structure": structure, **numbers}


def as_flags(message: str) -> str:
    """Respell a message's advice for the shell: missing=[-1, 9] becomes --missing -1 9."""
    parts, end = [], 0
    for match in re.finditer(rf'(?<![\w"-])({_OPTIONS})=', message):
        if match.start() < end:
            continue
        parts += [message[end : match.start()], "--" + match[1].replace("_", "-")]
        end = match.end()
        try:
            value, end = json.JSONDecoder().raw_decode(message, end)
        except ValueError:
            parts.append(" " if re.match(r"[^\s.,;:)]", message[end:]) else "")
        else:
            parts += [" " + _shell_word(word) for word in _words(value)]
    return "".join(parts) + message[end:]


def _words(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [word for name, members in value.items() for word in _named(name, _words(members))]
    return [str(each) for each in value] if isinstance(value, list) else [str(value)]


def _named(name: str, members: list[str]) -> list[str]:
    escaped = [x if split_list(x) == [x] else x.replace(",", "\\,") for x in members]
    joined = ",".join(escaped)
    return [f"{name}={text}" for text in ([joined] if split_list(joined) == members else escaped)]


def _shell_word(word: str) -> str:
    if re.fullmatch(r"[\w.,=+-]+", word):
        return word
    if re.search(r'[$`"\\!]', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'
