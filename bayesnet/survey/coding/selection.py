"""Which columns are the items."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.table import Table
from bayesnet.survey.text import as_list, fold, stem


def named_items(table: Table, items: Any, taken: Mapping[str, str]) -> list[str]:
    """`taken` maps the design's columns to their options. Patterns pass over those."""
    for wanted in as_list(items):
        for name in [] if table.is_pattern(wanted) else table.matching([wanted], "items"):
            if name in taken:
                raise given_twice(name, "items", taken[name])
    return [name for name in table.matching(items, "items") if name not in taken]


def given_twice(name: str, first: str, second: str) -> InputError:
    both = (Option(first), " and ", Option(second))
    return InputError(f"{name} is given in both ", *both, ". Choose one.")


def within_batteries(coded: Sequence[Coded], roles: Mapping[str, str | None]) -> list[str]:
    """Columns named like background, such as "Education", that are rated as their neighbours are.

    Bare numbers can match by chance, so they need questions on both sides and a scale of some
    length. Worded answers need only be those of the questions next to them.
    """
    place, found = {name: at for at, name in enumerate(roles)}, []

    def run_of(entry: tuple[int, Coded]) -> tuple[object, ...]:
        at, each = entry
        return place[each.name] - at, each.unusable or _scale(each)

    for _, entries in groupby(enumerate(coded), run_of):
        run = [each for _, each in entries]
        questions = [at for at, each in enumerate(run) if not roles[each.name]]
        if len(questions) > 1 and not run[0].unusable and len(run[0].order) > 2:
            inside = run if run[0].has_text else run[questions[0] : questions[-1]]
            found += [each.name for each in inside if roles[each.name]]
    return found


def non_items(table: Table, coded: Sequence[Coded], described: Collection[str]) -> dict[str, str]:
    """Why a column's answers do not look like an item's, for a call that names no items.

    Questions come in batteries. So a broken member of one stays, to be reported, and where most
    columns are numbered or in grids, a column that shares nothing with them goes.
    """
    usable = [each for each in coded if not each.unusable and each.basis != "tick"]
    stems = Counter(stem(each.name) for each in usable)
    in_grids = [each for each in usable if table.codebook.grid_question(each.name)]
    numbered = [each for each in usable if each in in_grids or stem(each.name) != fold(each.name)]
    scales = Counter(map(_scale, usable))
    question_scales = set(map(_scale, numbered))
    measured = sum(each.kind == "continuous" for each in usable)

    def reason(each: Coded) -> str | None:
        has_sisters = stems[stem(each.name)] >= 2 + (not each.unusable)
        if each.unusable:
            broken = each.unusable in ("empty", "constant") and has_sisters and not each.has_text
            return None if broken else each.unusable
        if each.basis == "tick":
            return "a tick box"
        if each.kind == "continuous" and 2 * measured < len(usable):
            in_battery = each in in_grids or scales[_scale(each)] >= 3
            in_battery |= (
                sum(x.kind == "continuous" and stem(x.name) == stem(each.name) for x in usable) > 1
            )
            return None if in_battery else "a lone measurement"
        if (
            each.kind == "binary"
            and each not in in_grids
            and 2 * len(in_grids) >= max(len(usable), 6)
        ):
            return "a two-way question outside the grids"
        is_question = each in numbered or len(each.name.split()) > 3
        if is_question or 2 * len(numbered) <= len(usable) or _scale(each) in question_scales:
            return None
        return "named and answered unlike the questions"

    return {x.name: why for x in coded if x.name not in described and (why := reason(x))}


def _scale(coded: Coded) -> tuple[str, ...]:
    ends = tuple(map(fold, coded.column.labels([coded.order[0], coded.order[-1]])))
    return (*ends, coded.kind)
